package export

import (
	"fmt"
	"io"
	"strconv"

	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/query"
)

// NewCountWriter returns a Writer of how many games there are.
func NewCountWriter(w io.Writer) Writer { return &countWriter{w: w} }

type countWriter struct {
	w     io.Writer
	total int64
}

func (s *countWriter) Need() game.Need     { return game.Need{} }
func (s *countWriter) NewRows() query.Rows { return &countRows{writer: s} }

func (s *countWriter) Close() error {
	_, err := fmt.Fprintln(s.w, s.total)
	return err
}

type countRows struct {
	writer *countWriter
	n      int64
}

func (r *countRows) Add(int64, *game.Game) { r.n++ }
func (r *countRows) Flush() error          { r.writer.total += r.n; return nil }

// NewNumberWriter returns a Writer of the games' numbers, one to a line.
func NewNumberWriter(w io.Writer) Writer { return numberWriter{w} }

type numberWriter struct{ w io.Writer }

func (s numberWriter) Need() game.Need     { return game.Need{} }
func (s numberWriter) NewRows() query.Rows { return &numberRows{w: s.w} }
func (s numberWriter) Close() error        { return nil }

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
