package tags

import "github.com/ccompress/ccompress/coder"

type (
	Model = Coder
	Head  = Summary
	Game  = Sample
)

func New(cheap bool, limit int) *Coder { return NewCoder(Format1Priors(), cheap, limit) }
func Describe(tags []Tag) *Summary     { return Summarize(tags) }

func (m *Coder) Head(c *coder.Coder, tags []Tag) *Summary { return m.BeforeMoves(c, tags) }
func (m *Coder) Tail(c *coder.Coder, h *Summary, tags []Tag, facts *Facts) []Tag {
	return m.AfterMoves(c, h, tags, facts)
}
