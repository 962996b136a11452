package block

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/tags"
)

// A Game is a game as the models read it, for callers that want its chess.
type Game struct {
	Tags  []Tag
	Start board.Position
	// Moves is the main line, with null moves, up to a move that cannot be played.
	Moves []board.Move
	// Comments has, for each of Moves, the bodies of the comments on it, joined.
	Comments [][]byte
	// Result ends the movetext: "1-0", "0-1", "1/2-1/2", "*", or "" if none does.
	Result string
	// Err is why Moves stops short. It names the ply, a fault of the FEN, or the game's size.
	Err error
	// Text is the game and what follows it up to the next, with UTF-16 as UTF-8.
	Text []byte

	head *tags.Summary
}

// A Tag is a name and a value, in UTF-8 and without escapes.
type Tag struct{ Name, Value string }

// maxViewedGame is the size of the largest game that Games reads whole.
const maxViewedGame = 4 << 20

var errTooLarge = errors.New("the game is too large to be read whole")

// ParseGame returns the first game in text, or a game without tags and moves
// if there is none. The game refers to text.
func ParseGame(text []byte) *Game {
	const roomiest = bytesPerItem * maxItemLimit // the size at which a block takes the most items
	b := NewCutter(max(len(text), roomiest)).Cut(text)
	s, games := b.sections()
	if len(games) > 0 {
		s = games[0]
	} else {
		// A text that is only a move, or moves in a sentence, starts no game in a file.
		s.items = slices.DeleteFunc(s.items, func(it item) bool { return it.kind == tagItem })
	}
	return new(reader).view(s, b.splits)
}

// Games returns the games of a stream, in bounded memory. They stay valid. An
// error of r comes last, with no game.
func Games(r io.Reader) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		var games reader
		for b, err := range cutStream(r, maxViewedGame) {
			if err != nil {
				yield(nil, err)
				return
			}
			_, sections := b.sections()
			for _, s := range sections {
				if !yield(games.view(s, b.splits), nil) {
					return
				}
			}
		}
	}
}

// cutStream cuts a stream into blocks of at most size bytes, which stay valid. An
// error of r comes last, with no block.
func cutStream(r io.Reader, size int) iter.Seq2[*Block, error] {
	return func(yield func(*Block, error) bool) {
		cutter := NewCutter(size)
		var rest []byte
		for ended := false; !ended || len(rest) > 0; {
			if !ended {
				data := append(make([]byte, 0, size+Lookahead), rest...)
				n, err := fill(r, data[len(data):cap(data)])
				if rest, ended = data[:len(data)+n], err == io.EOF; err != nil && !ended {
					yield(nil, err)
					return
				}
			}
			if len(rest) == 0 {
				return
			}
			b := cutter.Cut(rest)
			if rest = rest[len(b.Text):]; !yield(b, nil) {
				return
			}
		}
	}
}

// fill is io.ReadFull, but passes r's errors on as they are: a stream that is
// unpacked ends with io.ErrUnexpectedEOF when it is cut short.
func fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = r.Read(buffer[n:])
		n += more
	}
	return n, err
}

// view reads a section, which is only the start of its game if split is set.
func (r *reader) view(s section, split bool) *Game {
	list := r.readTags(&s)
	head := tags.Summarize(list)
	read := r.readMoves(&s, head)
	g := &Game{
		Tags: make([]Tag, len(list)), Start: read.start, Moves: read.moves, Err: read.err,
		Comments: make([][]byte, len(read.moves)), Text: s.text[s.start:], head: head,
	}
	if split {
		g.Err = errTooLarge
	}
	for i, tag := range list {
		g.Tags[i] = Tag{Name: toUTF8(tag.Name), Value: unescape(toUTF8(tag.Value))}
	}
	played, depth, broken := 0, 0, false
	for _, it := range s.items {
		switch text := it.in(s.text); {
		case it.kind == openItem:
			depth++
		case it.kind == closeItem:
			depth = max(depth-1, 0)
		case depth > 0:
		case it.kind == moveItem:
			played++
		case it.kind == wordItem:
			broken = true
		case it.kind == commentItem && played > 0 && !broken:
			body := slices.Clip(text[1 : len(text)-1])
			if earlier := g.Comments[played-1]; earlier != nil {
				body = append(earlier, body...)
			}
			g.Comments[played-1] = body
		case it.kind == resultItem && g.Result == "":
			g.Result = standardResult(text)
		}
	}
	return g
}

// standardResult returns the standard spelling of a result token.
func standardResult(text []byte) string {
	switch first, last := text[0], text[len(text)-1]; {
	case first == '*':
		return "*"
	case first == '1' && last == '0':
		return "1-0"
	case first == '0':
		return "0-1"
	}
	return "1/2-1/2"
}

// toUTF8 takes text that is not UTF-8 as Latin-1, the character set of the PGN standard.
func toUTF8(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	runes := make([]rune, len(text))
	for i, b := range text {
		runes[i] = rune(b)
	}
	return string(runes)
}

func unescape(value string) string {
	if !strings.Contains(value, `\`) {
		return value
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(value)
}

// Tag returns the value of the first tag of a name, in any letter case, or "".
func (g *Game) Tag(name string) string {
	for _, tag := range g.Tags {
		if strings.EqualFold(tag.Name, name) {
			return tag.Value
		}
	}
	return ""
}

// SAN returns the main line in standard algebraic notation.
func (g *Game) SAN() []string {
	position, texts := g.Start, make([]string, len(g.Moves))
	var buffer [16]byte
	for i, m := range g.Moves {
		texts[i] = string(position.PlaySAN(buffer[:0], m))
	}
	return texts
}

// MainLine returns the game as an archive's move codec is given it.
func (g *Game) MainLine() *moves.Game {
	line := newMainLine(g.head, g.Start)
	line.Moves = g.Moves
	return &line
}
