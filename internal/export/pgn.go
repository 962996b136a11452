package export

import (
	"bytes"
	"io"

	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/query"
)

// NewPGNWriter returns a Writer of a search's games as they are. Only where two
// meet that were not neighbours, it ends the first one's line: or else they
// might read as one.
func NewPGNWriter(w io.Writer, search *query.Search) Writer { return &pgnWriter{w: w, search: search} }

type pgnWriter struct {
	w        io.Writer
	search   *query.Search
	last     int64 // the number of the latest game
	openLine bool
}

func (s *pgnWriter) Need() game.Need     { return game.Need{Text: true} }
func (s *pgnWriter) NewRows() query.Rows { return &pgnRows{writer: s} }
func (s *pgnWriter) Close() error        { return nil }

type pgnRows struct {
	writer      *pgnWriter
	text        *bytes.Buffer
	first, last int64
}

func (r *pgnRows) Add(number int64, g *game.Game) {
	if r.text == nil {
		r.text, r.first = newBuffer(), number
	} else if number > r.last+1 && lacksLineEnd(r.text.Bytes()) {
		r.text.WriteByte('\n')
	}
	r.text.Write(g.Text)
	r.last = number
}

func (r *pgnRows) Flush() error {
	s := r.writer
	if s.openLine && (r.first > s.last+1 || r.first == s.search.FirstOfInput()) {
		if _, err := io.WriteString(s.w, "\n"); err != nil {
			return err
		}
	}
	s.last, s.openLine = r.last, lacksLineEnd(r.text.Bytes())
	return flush(r.text, s.w)
}

func lacksLineEnd(text []byte) bool {
	return !bytes.HasSuffix(text, []byte("\n")) && !bytes.HasSuffix(text, []byte("\r"))
}
