package game

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"unicode"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/pgn"
)

// Parts says how much of a game to read. Each includes those before it.
type Parts uint8

const (
	TagsOnly   Parts = iota // Tags; the movetext is not looked at
	MainLine                // Start, Moves, Result and Err
	Everything              // Clocks and Evals
)

// A Parser reads games. The zero Parser is ready for use.
type Parser struct {
	tokens tokenizer
	strict bool // see StrictGames
	found  bool // the last text read had a tag, a move or a result
}

// Parse reads the first game in text into g, which then refers to text. If no
// game starts in text, all of it is taken as movetext.
//
// Unless parts is TagsOnly, it returns the text from the next game on. An
// archive may hold two games as one, if an earlier release wrote it.
func (p *Parser) Parse(g *Game, text []byte, parts Parts) (rest []byte) {
	return p.parse(g, fromFirstGame(text), parts)
}

// fromFirstGame returns text without any title, and in UTF-8 if it is UTF-16.
func fromFirstGame(text []byte) []byte {
	if bytes.HasPrefix(text, eventStart) {
		return text
	}
	if order := UTF16Order(text); order != nil {
		text, _ = utf16Decoder(order).Bytes(text) // a decoder replaces what it cannot read
	}
	if t := (tokenizer{text: text}); t.nextStart(len(text)) {
		return text[t.start:]
	}
	return text
}

func (p *Parser) parse(g *Game, text []byte, parts Parts) (rest []byte) {
	g.Reset()
	g.Text = text
	var cutOff bool
	g.Tags, cutOff = p.readTags(g.Tags, text)
	if parts == TagsOnly {
		return nil
	}
	playable, movetext := g.SetUp(), p.tokens
	if variant := g.Tag("Variant"); p.strict && rulesOf(variant) != chessRules {
		g.Err = variantError(variant)
	}
	var w walk
	play := func(language Language) (plies int, ok bool) {
		p.tokens, g.Moves, g.Clocks, g.Evals = movetext, g.Moves[:0], g.Clocks[:0], g.Evals[:0]
		w = walk{Parser: p, game: g, position: g.Start, language: language, comments: parts == Everything, stopped: !playable}
		w.run()
		return w.plies, w.err == nil
	}
	if plies, ok := play(English); !ok {
		PlayInBestLanguage(w.languages, plies, play)
	}
	if cutOff && w.plies == 0 && w.result == "" {
		w.fail(fmt.Errorf("a tag is %w", ErrCutOff))
	}
	g.Result, g.Err, g.Text = w.result, cmp.Or(g.Err, w.err), text[:w.end]
	return text[w.end:]
}

// readTags appends a game's tags, and leaves p.tokens after the last. It also
// reports whether that one was cut off.
func (p *Parser) readTags(tags []Tag, text []byte) (_ []Tag, cutOff bool) {
	t := tokenizer{text: text}
	p.tokens, p.found = t, false
	for {
		switch token := t.next(len(text)); {
		case token.Kind == pgn.Tag && !(token.StartsGame && p.found):
			name, value := token.Pair()
			tags, cutOff = append(tags, Tag{name, value}), token.Text[len(token.Text)-1] != ']'
			p.tokens, p.found = t, true
		case token.Kind == pgn.Tag, token.Kind == pgn.Space, token.Kind == pgn.Number, token.Kind == pgn.Move, token.Kind == pgn.Result:
			return tags, cutOff
		}
	}
}

// A walk is one pass over a game's movetext.
type walk struct {
	*Parser
	game     *Game
	position board.Position
	language Language
	comments bool // clocks and evals are wanted

	plies     int
	depth     int  // of variations
	stopped   bool // the main line can go no further
	result    string
	err       error
	stray     error      // a word where a move was due; it counts if no move follows
	languages []Language // in which a move that was not played names a piece
	end       int        // of the game in the text
}

func (w *walk) run() {
	t, previous, inComment := &w.tokens, pgn.Space, false
	for {
		token := t.next(len(t.text))
		if token.Kind == pgn.Space || token.StartsGame && w.found {
			w.end = t.start
			break
		}
		w.found = w.found || token.StartsGame
		switch token.Kind {
		case pgn.Move:
			w.move(token.Text)
		case pgn.Comment:
			inComment = token.Text[len(token.Text)-1] != '}' // a long one comes in pieces
			if w.comments && w.depth == 0 && !w.stopped && w.plies > 0 {
				w.comment(token.Text)
			}
		case pgn.Open:
			w.depth++
		case pgn.Close:
			w.depth = max(w.depth-1, 0)
		case pgn.Text:
			if w.depth == 0 && !w.stopped {
				w.word(token.Text, previous == pgn.Number)
			}
		case pgn.Result:
			if w.depth == 0 && w.result == "" {
				w.result, w.found = standardResult(token.Text), true
				w.fail(w.stray)
				w.stopped = true
			}
		}
		if previous = token.Kind; w.strict && w.result != "" {
			w.end = t.at
			break
		}
	}
	switch {
	case w.stopped:
	case inComment:
		w.fail(fmt.Errorf("ply %d: a comment is %w", w.plies+1, ErrCutOff))
	case w.depth > 0:
		w.fail(fmt.Errorf("ply %d: a variation is %w", w.plies+1, ErrCutOff))
	default:
		w.fail(w.stray)
	}
	w.game.padAnnotations(w.plies)
}

// fail ends the main line with an error, if there is one and it has not ended.
func (w *walk) fail(err error) {
	if err != nil && !w.stopped {
		w.err, w.stopped = cmp.Or(w.stray, err), true
	}
}

func (w *walk) wordError(word []byte, err error) error {
	return fmt.Errorf("ply %d, %.24q: %w", w.plies+1, word, err)
}

func (w *walk) move(word []byte) {
	if w.depth == 0 {
		w.found = true
	}
	switch {
	case w.stopped, w.depth > 0:
	case word[0] == '0' && IsDoubleForfeit(word, w.game.Tag("Result"), w.tokens.text[w.tokens.at:]):
		w.stopped = true
	default:
		m, err := ReadMove(&w.position, word, w.language)
		if err == nil {
			w.position.Play(m)
			w.game.Moves, w.stray = append(w.game.Moves, m), nil
			w.plies++
			return
		}
		if bytes.IndexByte(word, '@') >= 0 && !isNullMove(word) {
			err = ErrOtherRules // a piece is dropped, as in Crazyhouse
		}
		w.fail(w.wordError(word, err))
	}
	if w.err != nil && w.languages == nil {
		w.languages = ForeignLanguages(word)
	}
}

var errNotMove = errors.New("not a move")

// word looks at a word in the main line that does not look like a move.
func (w *walk) word(word []byte, moveIsDue bool) {
	switch {
	case IsMistyped(word):
		w.fail(w.wordError(word, board.ErrNotation))
	case w.strict && mayMeanMove(word):
		w.fail(w.wordError(word, errNotMove))
	case moveIsDue && w.stray == nil && bytes.ContainsFunc(word, unicode.IsLetter):
		w.stray = w.wordError(word, errNotMove)
	}
}

// mayMeanMove is false for signs such as +- and the marks of en passant and of
// a novelty.
func mayMeanMove(word []byte) bool {
	switch string(word) {
	case "e.p.", "ep", "N":
		return false
	}
	return bytes.ContainsFunc(word, unicode.IsLetter)
}

// comment takes the first clock and the first eval that follow the last move.
func (w *walk) comment(text []byte) {
	g := w.game
	a := readComment(text, g.Start.Turn()^board.Color((w.plies-1)&1))
	if a.clock != NoClock && len(g.Clocks) < w.plies {
		g.Clocks = append(pad(g.Clocks, w.plies-1, NoClock), a.clock)
	}
	if a.eval.Kind != NoEval && len(g.Evals) < w.plies {
		g.Evals = append(pad(g.Evals, w.plies-1, Eval{}), a.eval)
	}
	if a.badClock != nil && w.strict {
		w.fail(fmt.Errorf("ply %d: clock %.20q is %w", w.plies, a.badClock, ErrBadClock))
	}
}

func (g *Game) padAnnotations(plies int) {
	if len(g.Clocks) > 0 {
		g.Clocks = pad(g.Clocks, plies, NoClock)
	}
	if len(g.Evals) > 0 {
		g.Evals = pad(g.Evals, plies, Eval{})
	}
}

func pad[T any](list []T, n int, gap T) []T {
	for len(list) < n {
		list = append(list, gap)
	}
	return list
}
