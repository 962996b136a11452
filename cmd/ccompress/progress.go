package main

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ccompress/ccompress/internal/archive"
)

const (
	progressDelay = 750 * time.Millisecond // quick runs show nothing
	progressTick  = 250 * time.Millisecond

	// The speed is measured over a span between these two.
	shortestSpan = 2 * time.Second
	longestSpan  = 30 * time.Second
)

// A progress follows the coding of one file, in bytes of PGN.
type progress struct {
	con    *console
	label  string
	hidden bool // the terminal is in use for something else

	// total returns how many bytes there will be. If known is false, that is
	// only a lower bound.
	total func() (size int64, known bool)

	// onEstimate, if set, is given the time left until it returns true.
	onEstimate func(left time.Duration, exact bool) bool

	done atomic.Int64
}

// start follows the Reader or Writer that will be made with options, until stop is called.
func (p *progress) start(options *archive.Options) (stop func()) {
	if p.con.quiet || p.onEstimate == nil && (p.hidden || !p.con.interactive) {
		return func() {}
	}
	options.Progress = p.done.Store
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var meter speedometer
		for wait := progressDelay; ; wait = progressTick {
			select {
			case now := <-time.After(wait):
				p.update(&meter, now)
			case <-stopping:
				p.con.status("")
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

func (p *progress) update(meter *speedometer, now time.Time) {
	done := p.done.Load()
	total, known := p.total()
	left, measured := meter.timeLeft(now, done, total)
	if measured && p.onEstimate != nil && p.onEstimate(left, known) {
		p.onEstimate = nil
	}
	if p.hidden {
		return
	}
	figures := formatSize(done)
	if known && total > 0 {
		figures = drawBar(float64(done)/float64(total)) + "  " + figures
		if measured {
			figures += ", " + formatDuration(left) + " left"
		}
	}
	p.con.status(shorten(printable(p.label), terminalWidth()-len(figures)-3) + "  " + figures)
}

func drawBar(fraction float64) string {
	const width = 20
	fraction = min(fraction, 1)
	return fmt.Sprintf("[%-*s] %3d%%", width, strings.Repeat("=", int(fraction*width)), int(fraction*100))
}

// shorten cuts the start of a path to fit in a number of columns.
func shorten(text string, columns int) string {
	runes := []rune(text)
	for i := len(runes) - 1; i >= 0; i-- {
		if columns--; runes[i] >= 0x1100 { // from here on, many take two columns
			columns--
		}
		if columns < 3 && i > columns {
			return "..." + string(runes[i+1:])
		}
	}
	return text
}

// A speedometer measures recent speed. Older samples would mislead: a resumed
// run starts fast, and an engine run starts slowly.
type speedometer struct{ samples []sample }

type sample struct {
	at   time.Time
	done int64
}

// timeLeft takes a sample, and estimates when done will reach total.
func (s *speedometer) timeLeft(now time.Time, done, total int64) (left time.Duration, ok bool) {
	if done == 0 {
		return 0, false
	}
	// Only changes are samples, so that work which is counted in big steps is timed rightly.
	if n := len(s.samples); n == 0 || s.samples[n-1].done != done {
		s.samples = append(s.samples, sample{now, done})
	}
	for len(s.samples) > 2 && now.Sub(s.samples[1].at) >= longestSpan {
		s.samples = s.samples[1:]
	}
	first, last := s.samples[0], s.samples[len(s.samples)-1]
	span := last.at.Sub(first.at)
	if span < shortestSpan || last.done <= first.done {
		return 0, false
	}
	spans := float64(max(total-done, 0)) / float64(last.done-first.done)
	return time.Duration(min(spans*float64(span), math.MaxInt64/2)), true
}

// formatDuration is no more precise than an estimate deserves.
func formatDuration(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.1f hours", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}
