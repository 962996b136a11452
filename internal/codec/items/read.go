package items

import (
	"bytes"
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/cut"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/codec/spelling"
	"github.com/ccompress/ccompress/internal/codec/tags"
	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/pgn"
)

// A Game is a section with the meaning of its tokens.
type Game struct {
	Tags []tags.Tag // those that package tags can take

	section  cut.Section
	meanings []Meaning // one for each token
}

// A Play is what playing through a game shows.
type Play struct {
	Moves          []board.Move // the main line
	Final          board.Position
	NullMoves      int // in the main line
	VariationPlies int
	Err            error // why the main line stops short: game.ErrOtherRules, or an error of package board
	BadVariation   bool
}

// A Reader reads games. The zero Reader is ready for use.
type Reader struct {
	lines []line // the main line and the open variations
	moves []board.Move
	san   []byte

	// Room for the next games, as one allocation for each would be slow.
	tags     []tags.Tag
	meanings []Meaning
}

// A line is a line of play as far as it has been read.
type line struct {
	before, after board.Position // around the last move
	stopped       bool           // by a move that could not be played
}

// take returns the first n elements of *room, which it renews if need be.
func take[T any](room *[]T, n, batch int) []T {
	if len(*room) < n {
		*room = make([]T, max(n, batch))
	}
	taken := (*room)[:n:n]
	*room = (*room)[n:]
	return taken
}

// Read returns a game with its tags. Its moves are unplayed until [Reader.Play].
func (r *Reader) Read(s cut.Section) Game {
	g := Game{section: s, meanings: take(&r.meanings, len(s.Kinds), 16<<10)}
	for i, kind := range s.Kinds {
		g.meanings[i].Kind = kindOf[kind]
	}
	size := tagSectionSize(len(g.meanings), func(i int) Kind { return g.meanings[i].Kind })
	g.Tags = take(&r.tags, min(size, tags.MaxTags), 4*tags.MaxTags)[:0]
	for i, span := range s.Spans[:size] {
		if g.meanings[i].Kind == Tag && len(g.Tags) < tags.MaxTags {
			name, value := pgn.Token{Kind: pgn.Tag, Text: span.In(s.Text)}.Pair()
			if len(name) <= tags.MaxName && len(value) <= tags.MaxValue {
				g.Tags = append(g.Tags, tags.Tag{Name: name, Value: value})
				continue
			}
		}
		g.meanings[i].Kind = Text
	}
	return g
}

// Play gives g's moves their meaning. It plays them in English or, if that
// fails, in the language that gets furthest.
func (r *Reader) Play(g *Game, start *board.Position) (p Play) {
	playIn := func(language game.Language) (plies int, ok bool) {
		p = r.play(g, start, language)
		return len(p.Moves), p.Err == nil
	}
	if plies, ok := playIn(game.English); !ok {
		game.PlayInBestLanguage(g.foreignLanguages(), plies, playIn)
	}
	return p
}

// foreignLanguages returns those of the first unplayed move that is not English.
func (g *Game) foreignLanguages() (languages []game.Language) {
	for i := 0; i < len(g.meanings) && languages == nil; i++ {
		if g.meanings[i].Kind == Unplayed {
			languages = game.ForeignLanguages(g.word(i))
		}
	}
	return languages
}

func (g *Game) word(i int) []byte { return g.section.Spans[i].In(g.section.Text) }

func (g *Game) isDoubleForfeit(i int) bool {
	if g.word(i)[0] != '0' {
		return false
	}
	result := slices.IndexFunc(g.Tags, func(tag tags.Tag) bool { return bytes.EqualFold(tag.Name, []byte("Result")) })
	return result >= 0 && game.IsDoubleForfeit(g.word(i), g.Tags[result].Value, g.section.Text[g.section.Spans[i].End:])
}

func (r *Reader) play(g *Game, start *board.Position, language game.Language) (p Play) {
	r.lines = append(r.lines[:0], line{before: *start, after: *start})
	r.moves = r.moves[:0]
	l, depth, over := &r.lines[0], 0, false
	for i := range g.meanings {
		switch meaning := &g.meanings[i]; meaning.Kind {
		case Unplayed, Move, Null:
			*meaning = Meaning{Kind: Unplayed}
			over = over || depth == 0 && g.isDoubleForfeit(i)
			if !l.stopped && !over && depth <= MaxDepth {
				*meaning = r.playMove(&p, l, g.word(i), language)
			}
		case Text:
			if !l.stopped && !over && depth <= MaxDepth && game.IsMistyped(g.word(i)) {
				r.stop(&p, l, g.word(i), board.ErrNotation)
			}
		case Open:
			if depth++; depth <= MaxDepth {
				r.lines = append(r.lines, line{before: l.before, after: l.before, stopped: l.stopped})
				l = &r.lines[depth]
			}
		case Close:
			if depth = max(depth-1, 0); depth < MaxDepth {
				r.lines = r.lines[:depth+1]
				l = &r.lines[depth]
			}
		case Result:
			over = over || depth == 0
		}
	}
	p.Moves, p.Final = slices.Clone(r.moves), r.lines[0].after
	return p
}

// playMove plays the move that a word means, if it is legal and the word is one
// of its spellings.
func (r *Reader) playMove(p *Play, l *line, word []byte, language game.Language) Meaning {
	m, err := game.ReadMove(&l.after, word, language)
	if err != nil {
		return r.stop(p, l, word, err)
	}
	l.before = l.after
	l.after.Play(m)
	meaning := Meaning{Move: m, Kind: Move}
	if language != game.English || !spelling.IsShortSAN(word, m, &l.before) || l.after.InCheck() {
		r.san = l.before.AppendSAN(r.san[:0], m)
		meaning.Respelled = string(r.san) != string(word)
	}
	if meaning.Respelled {
		n := spelling.NewNotation(m, r.san)
		if _, _, ok := n.Match(word, spelling.Spelling{}); !ok {
			l.after = l.before
			return r.stop(p, l, word, board.ErrNotation)
		}
	}
	switch {
	case len(r.lines) == 1:
		r.moves = append(r.moves, m)
		p.NullMoves += ints.FromBool(m == board.NullMove)
	case m == board.NullMove:
		meaning.Kind = Null
	default:
		p.VariationPlies++
	}
	return meaning
}

// stop ends a line at a word that cannot be played.
func (r *Reader) stop(p *Play, l *line, word []byte, err error) Meaning {
	switch l.stopped = true; {
	case len(r.lines) > 1:
		p.BadVariation = true
	case bytes.IndexByte(word, '@') >= 0:
		p.Err = game.ErrOtherRules // a piece is dropped, as in Crazyhouse
	default:
		p.Err = err
	}
	return Meaning{Kind: Unplayed}
}

// Tokens yields the game's tokens, with their places in the section's text.
func (g *Game) Tokens(yield func(Item) bool) {
	for i, span := range g.section.Spans {
		if !yield(Item{span, g.meanings[i]}) {
			return
		}
	}
}
