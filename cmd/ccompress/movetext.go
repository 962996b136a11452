package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/ccompress/ccompress"
	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/block"
	"github.com/ccompress/ccompress/pgn"
)

// maxGameText has room for the longest game, with a long comment on each move.
const maxGameText = 4 << 20

// readMovetext returns what a blob keeps of each game of a stream. An archive
// may take doubtful moves for text, as it keeps that too. Here they would be
// lost, so whatever holds a move, a tag or a result is a game.
func readMovetext(r io.Reader, clocks bool) iter.Seq2[ccompress.Game, error] {
	return func(yield func(ccompress.Game, error) bool) {
		var text gameText
		finish := func() bool {
			defer func() { text = gameText{} }()
			return !text.isGame || yield(essenceOf(text.parse(), clocks))
		}
		for tokens := pgn.NewReader(r); ; {
			token, err := tokens.Next()
			if len(text.bytes) > maxGameText {
				err = fmt.Errorf("longer than %s", formatSize(maxGameText))
			}
			if err == io.EOF {
				finish()
				return
			} else if err != nil {
				yield(ccompress.Game{}, err)
				return
			}
			if text.endsBefore(token) && !finish() {
				return
			}
			text.add(token)
		}
	}
}

// A gameText collects the tokens of one game.
type gameText struct {
	bytes                 []byte
	isGame, tagged, ended bool
	inComment             bool
	depth, plies          int
	stray                 error // the first thing in the main line that would lose moves
	strayPly              int   // how many came before it
}

func (g *gameText) endsBefore(t pgn.Token) bool {
	return g.ended || t.Kind == pgn.Tag && !g.tagged || t.StartsGame && g.isGame
}

func (g *gameText) add(t pgn.Token) {
	g.bytes = append(g.bytes, t.Text...)
	switch t.Kind {
	case pgn.Open:
		g.depth++
	case pgn.Close:
		g.depth = max(g.depth-1, 0)
	case pgn.Tag:
		g.isGame, g.tagged = true, true
	case pgn.Result:
		g.isGame, g.ended = true, g.depth == 0
	case pgn.Move:
		if g.isGame = true; g.depth == 0 {
			g.plies++
		}
	case pgn.Comment:
		g.inComment = !bytes.HasSuffix(t.Text, []byte("}")) // a long one comes in pieces
	case pgn.Text:
		if g.depth == 0 && mayMeanMove(string(t.Text)) {
			g.note(fmt.Errorf("ply %d, %.20q: not a move", g.plies+1, t.Text))
		}
	}
}

func (g *gameText) note(stray error) {
	if g.stray == nil {
		g.stray, g.strayPly = stray, g.plies
	}
}

// mayMeanMove is false for signs such as +- and the marks of en passant and of
// a novelty.
func mayMeanMove(word string) bool {
	return strings.ContainsFunc(word, unicode.IsLetter) && !slices.Contains([]string{"e.p.", "ep", "N"}, word)
}

func (g *gameText) parse() *block.Game {
	text := g.bytes
	if !g.tagged {
		text = append([]byte("[Event \"?\"]\n\n"), text...) // after a tag, all is movetext
	}
	parsed := block.ParseGame(text)
	if g.inComment {
		g.note(fmt.Errorf("ply %d: a comment is never closed", g.plies+1))
	} else if g.depth > 0 {
		g.note(fmt.Errorf("ply %d: a variation is never closed", g.plies+1))
	}
	if g.stray != nil && (parsed.Err == nil || g.strayPly <= len(parsed.Moves)) {
		parsed.Err = g.stray
	}
	return parsed
}

func essenceOf(parsed *block.Game, clocks bool) (game ccompress.Game, err error) {
	if parsed.Err != nil {
		return game, parsed.Err
	}
	game = ccompress.Game{FEN: parsed.Start.FEN(), Moves: parsed.SAN(), Result: parsed.Result}
	if tag := parsed.Tag("Result"); slices.Contains([]string{"1-0", "0-1", "1/2-1/2"}, tag) {
		game.Result = cmp.Or(game.Result, tag)
	}
	if clocks {
		game.Clocks = make([]time.Duration, len(parsed.Comments))
		for i, comment := range parsed.Comments {
			if game.Clocks[i], err = clockIn(comment); err != nil {
				return game, fmt.Errorf("ply %d: %w", i+1, err)
			}
		}
	}
	return game, nil
}

// clockIn returns the time in a comment's [%clk h:mm:ss.f], if it has one.
func clockIn(comment []byte) (time.Duration, error) {
	_, rest, found := bytes.Cut(comment, []byte("[%clk"))
	if !found {
		return ccompress.NoClock, nil
	}
	value, _, _ := bytes.Cut(rest, []byte("]"))
	text := strings.TrimSpace(string(value))
	parts, units := strings.Split(text, ":"), []string{"h", "m", "s"}
	if len(parts) <= len(units) && strings.Trim(text, "0123456789:.") == "" {
		spelled := ""
		for i, unit := range units[len(units)-len(parts):] {
			spelled += parts[i] + unit
		}
		if left, err := time.ParseDuration(spelled); err == nil && !slices.Contains(parts, "") {
			return left, nil
		}
	}
	return 0, withHint(fmt.Errorf("clock %.20q is not h:mm:ss", text), "--no-clocks drops the clocks")
}

// formatMovetext writes a game on one line, below the tags of any set-up.
func formatMovetext(game ccompress.Game) string {
	var tags string
	pos := board.Start()
	if game.FEN != "" {
		pos, _ = board.ParseFEN(game.FEN) // it comes from a position
		if pos.Chess960() {
			tags = "[Variant \"Chess960\"]\n"
		}
		tags += fmt.Sprintf("[SetUp \"1\"]\n[FEN %q]\n\n", game.FEN)
	}
	var words []string
	interrupted := true
	for i, move := range game.Moves {
		ply := int(pos.Turn()) + i
		if number := pos.MoveNumber() + ply/2; ply%2 == 0 {
			words = append(words, fmt.Sprintf("%d.", number))
		} else if interrupted {
			words = append(words, fmt.Sprintf("%d...", number))
		}
		words = append(words, move)
		if interrupted = game.Clocks != nil && game.Clocks[i] != ccompress.NoClock; interrupted {
			words = append(words, "{ [%clk "+formatClock(game.Clocks[i])+"] }")
		}
	}
	if game.Result != "" {
		words = append(words, game.Result)
	}
	return tags + strings.Join(words, " ")
}

func formatClock(left time.Duration) string {
	fraction := strings.TrimRight(fmt.Sprintf(".%03d", left.Milliseconds()%1000), ".0")
	seconds := int64(left / time.Second)
	return fmt.Sprintf("%d:%02d:%02d%s", seconds/3600, seconds/60%60, seconds%60, fraction)
}
