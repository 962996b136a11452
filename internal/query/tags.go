package query

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/ccompress/ccompress/internal/game"
)

// A tagTest holds if it accepts the value of any of its tags. A tag that is
// missing or "?" has the value nil.
type tagTest struct {
	names   []string
	accepts func(value []byte) bool
}

func (t tagTest) holds(g *game.Game, values *tagValues) bool {
	return slices.ContainsFunc(t.names, func(name string) bool { return t.accepts(values.of(g, name)) })
}

// tagValues gives one thread the values of tags, in UTF-8.
type tagValues struct {
	charset game.Charset
	buffer  []byte
}

func newTagValues(charset game.Charset) *tagValues {
	return &tagValues{charset, make([]byte, 0, 64)}
}

// of returns a value that is valid until the next call.
func (v *tagValues) of(g *game.Game, name string) []byte {
	raw := g.Tag(name)
	if raw == nil || string(raw) == "?" {
		return nil
	}
	v.buffer = v.charset.AppendValue(v.buffer[:0], raw)
	return bytes.TrimRight(v.buffer, " ")
}

var comma = []byte(",")

// playerTest returns a parser of a name that is sought in the given tags.
func playerTest(names ...string) func(string) (tagTest, error) {
	return func(name string) (tagTest, error) {
		if strings.TrimSpace(name) == "" {
			return tagTest{}, errors.New("the name is empty")
		}
		// Sources differ in the space after the comma.
		wantSurname, wantRest, whole := bytes.Cut([]byte(name), comma)
		return tagTest{names, func(value []byte) bool {
			surname, rest, _ := bytes.Cut(value, comma)
			return value != nil && sameName(surname, wantSurname) && (!whole || sameName(rest, wantRest))
		}}, nil
	}
}

func sameName(a, b []byte) bool { return bytes.EqualFold(bytes.TrimSpace(a), bytes.TrimSpace(b)) }

// ratingTest takes 0 for no bound. A rating of 0 stands for none, and never passes.
func ratingTest(name string, low, high int) tagTest {
	return tagTest{[]string{name}, func(value []byte) bool {
		rating, err := strconv.Atoi(string(value))
		return err == nil && rating >= max(low, 1) && (high == 0 || rating <= high)
	}}
}
