package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/query"
)

var searchCommand = &command{
	name:     "search",
	summary:  "print the games that pass some filters",
	operands: "[FILE]...",
	examples: []example{
		{"ccompress search --player Carlsen twic.pgn.ccz", "one player's games"},
		{"ccompress search --count --min-elo 2300 dump.ccz", "how many strong games"},
		{"ccompress search --material KRPvKR games.pgn", "an ending"},
		{"ccompress search --unique a.ccz b.zip > all.pgn", "merge without duplicates"},
	},
	details: "Prints the exact text of each game, in order. No match is exit 0.\n\n" + filterDetails,
	define:  defineSearch,

	yieldsToFile: true,
}

func defineSearch(flags *pflag.FlagSet) action {
	j := &queryJob{filter: defineFilter(flags)}
	count := flags.Bool("count", false, "print only how many games match")
	numbers := flags.Bool("numbers", false, "print only their numbers")
	j.defineShared(flags)
	return func(ctx context.Context, con *console, files []string) error {
		switch name := *j.outputName; {
		case *count && *numbers:
			return usagef("--count and --numbers exclude each other")
		case hasSuffix(name, suffix):
			return usagef("search writes PGN: for an archive, pipe it into ccompress -o %s", name)
		case !*count && !*numbers && formatNamedBy(name) != "":
			return usagef("search writes PGN: for a table, use ccompress export -o %s", name)
		}
		return j.run(ctx, con, files, func(out *output) (sink, error) {
			switch {
			case *count:
				return &countSink{w: out}, nil
			case *numbers:
				return numberSink{out}, nil
			}
			return &textSink{w: out.text(), search: j.search}, nil
		})
	}
}

type countSink struct {
	w     io.Writer
	total int64
}

func (s *countSink) Need() game.Need     { return game.Need{} }
func (s *countSink) NewRows() query.Rows { return &countRows{sink: s} }

func (s *countSink) Close() error {
	_, err := fmt.Fprintln(s.w, s.total)
	return err
}

type countRows struct {
	sink *countSink
	n    int64
}

func (r *countRows) Add(int64, *game.Game) { r.n++ }
func (r *countRows) Flush() error          { r.sink.total += r.n; return nil }

type numberSink struct{ w io.Writer }

func (s numberSink) Need() game.Need     { return game.Need{} }
func (s numberSink) NewRows() query.Rows { return &numberRows{w: s.w} }
func (s numberSink) Close() error        { return nil }

type numberRows struct {
	w     io.Writer
	lines []byte
}

func (r *numberRows) Add(number int64, _ *game.Game) {
	r.lines = append(strconv.AppendInt(r.lines, number, 10), '\n')
}

func (r *numberRows) Flush() error {
	_, err := r.w.Write(r.lines)
	return err
}

// A textSink writes games as they are. Only where two meet that were not
// neighbours, it ends the first one's line: or else they might read as one.
type textSink struct {
	w        io.Writer
	search   *query.Search
	last     int64 // the number of the latest game
	openLine bool
}

func (s *textSink) Need() game.Need     { return game.Need{Text: true} }
func (s *textSink) NewRows() query.Rows { return &textRows{sink: s} }
func (s *textSink) Close() error        { return nil }

type textRows struct {
	sink        *textSink
	text        *bytes.Buffer
	first, last int64
}

var textBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (r *textRows) Add(number int64, g *game.Game) {
	if r.text == nil {
		r.text, r.first = textBuffers.Get().(*bytes.Buffer), number
	} else if number > r.last+1 && endsInOpenLine(r.text.Bytes()) {
		r.text.WriteByte('\n')
	}
	r.text.Write(g.Text)
	r.last = number
}

func (r *textRows) Flush() error {
	s := r.sink
	if s.openLine && (r.first > s.last+1 || r.first == s.search.FirstOfInput()) {
		if _, err := io.WriteString(s.w, "\n"); err != nil {
			return err
		}
	}
	s.last, s.openLine = r.last, endsInOpenLine(r.text.Bytes())
	if _, err := r.text.WriteTo(s.w); err != nil {
		return err // an abandoned write may still be reading the buffer
	}
	textBuffers.Put(r.text)
	return nil
}

func endsInOpenLine(text []byte) bool {
	return !bytes.HasSuffix(text, []byte("\n")) && !bytes.HasSuffix(text, []byte("\r"))
}
