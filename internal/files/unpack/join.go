package unpack

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"
)

// A joiner reads the PGN files of a bundle as one text.
type joiner struct {
	reader *Reader
	format *Format
	next   entries
	layer  int
	err    error

	// The file being read.
	name    string
	content io.Reader // nil between files
	opened  closers
	end     lineEnd
}

func (j *joiner) Read(p []byte) (n int, err error) {
	for n == 0 && len(p) > 0 && j.err == nil {
		if j.content == nil {
			j.err = j.openNext()
			continue
		}
		n, err = j.content.Read(p)
		if err == io.EOF {
			j.content, j.err = nil, j.opened.Close()
		} else if err != nil {
			j.err = fmt.Errorf("%s: %w", j.name, err)
		}
	}
	return n, j.err
}

// openNext goes on to the next PGN file, or returns io.EOF.
func (j *joiner) openNext() error {
	for {
		e, err := j.next()
		switch {
		case err == io.EOF && j.name == "":
			return fmt.Errorf("the %s data holds no .pgn file", j.format.Name)
		case err == io.EOF:
			return err
		case err != nil:
			return j.format.describe(err)
		case strings.HasPrefix(path.Base(e.name), "._"): // macOS's attributes of another file
		case e.open == nil || !HoldsPGN(e.name):
			j.reader.Skipped++
			j.reader.FirstSkipped = cmp.Or(j.reader.FirstSkipped, e.name)
		default:
			if err := j.openEntry(e); err != nil {
				return fmt.Errorf("%s: %w", e.name, err)
			}
			return nil
		}
	}
}

func (j *joiner) openEntry(e entry) error {
	file, err := e.open()
	if err != nil {
		return j.format.describe(err)
	}
	j.opened = append(j.opened, file)
	buffered := bufio.NewReader(&stickyReader{Reader: describingReader{file, j.format}})
	content, err := j.reader.open(buffered, e.name, nil, j.layer, &j.opened)
	if err != nil {
		return err
	}
	// A result glued to a move number, or a tag inside a ; comment, would merge two games.
	missing := strings.NewReader(j.end.missing())
	j.end = lineEnd{}
	j.name, j.content = e.name, io.MultiReader(missing, io.TeeReader(j.reader.convert(content), &j.end))
	return nil
}

// A lineEnd follows a text, to say how its last line should have ended.
type lineEnd struct{ first, last []byte } // up to two bytes each

func (e *lineEnd) Write(p []byte) (int, error) {
	e.first = append(e.first, p[:min(len(p), 2-len(e.first))]...)
	e.last = append(e.last, p[max(len(p)-2, 0):]...)
	e.last = e.last[max(len(e.last)-2, 0):]
	return len(p), nil
}

// missing returns a line end in the text's encoding, or "" if it needs none.
func (e *lineEnd) missing() string {
	lf, cr := "\n", "\r"
	switch string(e.first) {
	case "":
		return ""
	case "\xff\xfe":
		lf, cr = "\n\x00", "\r\x00"
	case "\xfe\xff":
		lf, cr = "\x00\n", "\x00\r"
	}
	if last := string(e.last); strings.HasSuffix(last, lf) || strings.HasSuffix(last, cr) {
		return ""
	}
	return lf
}
