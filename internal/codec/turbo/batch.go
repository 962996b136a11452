package turbo

import (
	"context"
	"slices"
	"strings"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/internal/codec/ints"
	"github.com/ccompress/ccompress/internal/game"
)

// Len returns the number of games. With HasColumns and Read, it makes a Block a
// [game.Batch] but for Close.
func (b *Block) Len() int { return b.games }

// HasColumns reports whether tags can be read without the moves.
func (b *Block) HasColumns([]string) bool { return b.mode == columnsMode }

// setUpTags decide a game's start and rules.
var setUpTags = []string{"FEN", "Variant"}

// Read visits the games of some indexes until visit returns false. What is
// needed of a game is what [game.Parser.ParseNeeded] finds in its text. Only the
// columns of the needed tags, and any that predict them, are decoded.
func (b *Block) Read(ctx context.Context, indexes []int, need game.Need, visit func(int, *game.Game) bool) error {
	if err := ctx.Err(); err != nil {
		return context.Cause(ctx)
	}
	names := need.Tags
	if need.Outcome {
		names = slices.Concat(names, []string{"Result"})
	}
	if need.Parts > game.TagsOnly || need.Outcome {
		names = slices.Concat(names, setUpTags)
	}
	wanted := b.tags.slotsWhere(func(name string) bool {
		return need.AllTags || slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
	})
	for _, i := range indexes {
		if err := b.read(&b.game, i, &need, &wanted); err != nil {
			return err
		}
		if !visit(i, &b.game) {
			break
		}
	}
	return nil
}

func (b *Block) read(g *game.Game, i int, need *game.Need, wanted *slotSet) error {
	if err := b.checkRange(i, i+1); err != nil {
		return err
	}
	done, err := b.readColumns(g, i, need, wanted)
	if err != nil || done && !need.Text {
		return err
	}
	if b.text, b.starts, err = b.Text(b.text[:0], b.starts[:0], i, i+1); err != nil {
		return err
	}
	if g.Text = b.text; !done {
		b.parser.ParseNeeded(g, b.text, *need)
	}
	return nil
}

// readColumns reads a game without its text. It is not done if only the text
// can tell what the parser would give.
func (b *Block) readColumns(g *game.Game, i int, need *game.Need, wanted *slotSet) (done bool, err error) {
	if b.mode != columnsMode {
		return false, nil
	}
	slots, _, err := b.tags.schema(i)
	if len(slots) == 0 {
		return false, err
	}
	g.Reset()
	b.values = b.values[:0]
	if g.Tags, err = b.tags.appendTags(g.Tags, &b.values, i, slots, wanted); err != nil {
		return false, err
	}
	if need.Parts == game.TagsOnly && (!need.Outcome || g.Outcome() != "") {
		return true, nil
	}
	if err := b.load(); err != nil || b.headers[i][plyCount] == 0 {
		return false, err
	}
	if err := b.decodePlies(i, need.Parts == game.Everything); err != nil {
		return false, err
	}
	last := b.templates.get(b.headers[i][lastTemplate])
	if g.SetUp(); g.Err != nil || g.Start != b.start || last == nil {
		return false, nil
	}
	g.Result, g.Moves = last.result, resize(g.Moves, len(b.plies))
	for j := range g.Moves {
		g.Moves[j] = b.plies[j].Move
	}
	return need.Parts != game.Everything || b.readAnnotations(g), nil
}

// readAnnotations sets the clocks and evals of g, if all templates are plain.
func (b *Block) readAnnotations(g *game.Game) bool {
	clocks, evals := resize(g.Clocks, len(b.plies)), resize(g.Evals, len(b.plies))
	var fields uint8
	for i := range b.plies {
		p := &b.plies[i]
		after := b.templates.compiled[p.template]
		if !after.plain {
			return false
		}
		fields |= after.fields
		if clocks[i] = game.NoClock; after.has(clockField) {
			clocks[i] = 100 * int64(p.clock)
		}
		switch evals[i] = (game.Eval{}); {
		case after.has(evalField):
			evals[i] = p.eval.forGame()
		case after.has(scoreField):
			if evals[i] = p.eval.forGame(); p.eval.isMate() { // in plies
				evals[i].Value = (evals[i].Value + (evals[i].Value>>31 | 1)) / 2
			}
			if g.Start.Turn()^board.Color(i&1) == board.Black {
				evals[i].Value = -evals[i].Value
			}
		}
	}
	g.Clocks = clocks[:len(clocks)*ints.FromBool(fields&(1<<clockField) != 0)]
	g.Evals = evals[:len(evals)*ints.FromBool(fields&(1<<evalField|1<<scoreField) != 0)]
	return true
}

func (e eval) forGame() game.Eval {
	return game.Eval{Kind: game.Centipawns + game.EvalKind(e&1), Value: e.value()}
}
