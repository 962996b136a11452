package query

import (
	"fmt"
	"slices"
	"strings"
)

// Speeds are Lichess's classes of time control, from the quickest.
var Speeds = []string{"ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"}

// speedBounds are the estimated seconds a player at which each later speed begins.
var speedBounds = []float64{30, 180, 480, 1500, 21600}

// A speedSet has a bit for each index of Speeds.
type speedSet uint

func (s *speedSet) add(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(Speeds, strings.ToLower(strings.TrimSpace(name)))
		if i < 0 {
			return fmt.Errorf("choose from %s", strings.Join(Speeds, ", "))
		}
		*s |= 1 << i
	}
	return nil
}

func (s speedSet) test() tagTest {
	return tagTest{[]string{"TimeControl"}, func(value []byte) bool {
		speed, ok := speedOf(string(value))
		return ok && s>>speed&1 != 0
	}}
}

// speedOf classes a TimeControl by its base time plus 40 increments. Of several
// periods, as in "40/5400+30:1800+30", the first counts.
func speedOf(control string) (speed int, ok bool) {
	// These are Lichess's games without a clock.
	if control == "-" || strings.HasSuffix(control, " day per move") || strings.HasSuffix(control, " days per move") {
		return len(Speeds) - 1, true
	}
	period, _, _ := strings.Cut(control, ":")
	if moves, rest, ok := strings.Cut(period, "/"); ok && strings.Trim(moves, "0123456789") == "" {
		period = rest
	}
	period = strings.TrimPrefix(period, "*") // a sandglass
	baseText, incrementText, hasIncrement := strings.Cut(period, "+")
	seconds, ok := parseNumber(baseText)
	if hasIncrement {
		increment, valid := parseNumber(incrementText)
		seconds, ok = seconds+float64(40*increment), ok && valid // the conversion forbids a fused multiply-add
	}
	for speed < len(speedBounds) && seconds >= speedBounds[speed] {
		speed++
	}
	return speed, ok && seconds >= 0
}
