package comments

import (
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/moves"
	"github.com/ccompress/ccompress/internal/codec/prose"
)

type Model = Coder

func New(text *prose.Coder, sideline *moves.Sideline, cheap bool) *Coder {
	return NewCoder(Format1Priors(), text, sideline, cheap)
}

func (m *Coder) Shape() uint32 { return m.FieldKinds() }

func (t *Trainer) Model(text *prose.Coder, sideline *moves.Sideline, cheap bool) *Coder {
	return t.NewCoder(text, sideline, cheap)
}

func CodeClocks(c *coder.Coder, g *moves.Game, base, increment int64, left []int64) error {
	return Format1Priors().CodeClocks(c, &moves.Coded{Game: *g, Plies: g.Plies}, base, increment, left)
}
