package comments

import (
	"bytes"
	"slices"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

const (
	maxShapes   = 2048
	maxTemplate = 1024    // bytes of a template that is kept
	maxSighted  = 1 << 16 // templates that the encoder has seen once
	askedShapes = 3       // how many of the latest shapes are asked for by name
)

// shapes is a block's dictionary of shapes.
type shapes struct {
	latest     []*shape // by last use
	byTemplate map[string]*shape
	sighted    map[uint64]bool

	// novel stands in the dictionary for any template that is not in it.
	novel shape

	// follows holds the shape that came last in each situation, and earlier
	// the first shapes of the last two moves.
	follows [1 << 10]*shape
	earlier [2]uint64
}

func (d *shapes) start() {
	d.byTemplate, d.sighted = map[string]*shape{}, map[uint64]bool{}
	for _, template := range usualTemplates() {
		d.keep([]byte(template))
	}
	d.latest = slices.Insert(d.latest, askedShapes-1, &d.novel)
}

// keep adds a template, which must not change afterwards.
func (d *shapes) keep(template []byte) *shape {
	s := &shape{id: mix.HashText(template) | 1}
	s.cut(template)
	d.latest, d.byTemplate[string(template)] = append(d.latest, s), s
	return s
}

func (d *shapes) touch(s *shape) {
	if d.latest[0] != s {
		copy(d.latest[1:], d.latest[:slices.Index(d.latest, s)])
		d.latest[0] = s
	}
}

// A novelty says what becomes of a template that is spelled out.
type novelty int

const (
	usedOnce novelty = iota
	kept
	verbatim // it has no holes, whatever its bytes
	novelties
)

// codeShape codes a comment's shape. An encoder is left with its fields in m.split.
func (m *Coder) codeShape(c *coder.Coder, body []byte, limit int) (*shape, error) {
	d := &m.shapes
	var (
		s        *shape
		template []byte
		how      novelty
	)
	if !c.Decoding() {
		s, template, how = m.chooseShape(body)
	}
	s = m.codeKnownShape(c, s)
	if s == &d.novel {
		var err error
		if s, err = m.codeTemplate(c, template, how, limit); err != nil {
			return nil, err
		}
	}
	d.touch(s)
	if m.move.comments == 0 {
		d.earlier = [2]uint64{s.id, d.earlier[0]}
	}
	m.move.shape = s
	return s, nil
}

// chooseShape cuts up a comment. Its template is kept once it has been seen
// twice, or at once if it has many fields. Otherwise it is taken for prose,
// whose numbers are better left in the text.
func (m *Coder) chooseShape(body []byte) (s *shape, template []byte, how novelty) {
	d := &m.shapes
	if !m.splitComment(body, everyField) {
		return &d.novel, body, verbatim
	}
	template = m.split.template
	if s := d.byTemplate[string(template)]; s != nil {
		return s, nil, 0
	}
	hash, fields := mix.HashText(template), len(m.split.fields)
	worthKeeping := d.sighted[hash] || fields >= 6 && bytes.Count(template, []byte("=")) >= fields/2
	if worthKeeping && len(template) <= maxTemplate && len(d.latest) < maxShapes {
		return &d.novel, template, kept
	}
	if len(d.sighted) == maxSighted {
		clear(d.sighted)
	}
	d.sighted[hash] = true
	m.splitComment(body, proseFields)
	return &d.novel, m.split.template, usedOnce
}

// codeKnownShape names a shape of the dictionary. It asks for those that
// followed in like situations, then for the latest ones.
func (m *Coder) codeKnownShape(c *coder.Coder, s *shape) *shape {
	d, at := &m.shapes, m.place
	situation := uint64(at.Mark)<<3 | uint64(btoi(at.Variation))<<2 | uint64(btoi(m.move.onMain))<<1
	if m.move.onMain && at.Ply == len(m.game.plies) {
		situation |= 1 | uint64(btoi(m.game.at(at.Ply).checks))<<11
	}
	if m.move.hasEval {
		situation |= m.evals.mood() << 12
	}
	// An engine names the move that it pondered only if its last line had one.
	length, opening := uint64(min(m.lines.lengths[m.move.side], 2)), uint64(min(at.Ply, 3))
	history := d.earlier[1] + d.earlier[0]*3 + length + opening<<2
	if m.move.shape != nil {
		situation, history = situation+m.move.shape.id<<16, d.earlier[0]
	}
	wide, narrow := mix.Hash(situation), mix.Hash(situation, history)
	byNarrow, byWide := &d.follows[narrow%uint64(len(d.follows))], &d.follows[wide%uint64(len(d.follows))]

	asked := [2 + askedShapes]*shape{*byNarrow, *byWide}
	copy(asked[2:], d.latest)
	found := false
	for i, guess := range asked {
		if guess == nil || slices.Contains(asked[:i], guess) {
			continue
		}
		id, rank := guess.id, uint64(i)
		found = m.mix.Flag(c, kindShape, s == guess, narrow+id, wide+id, id+rank, situation&0xffff<<3+rank,
			id+d.earlier[1]*3+length+opening<<2, id+m.game.Names[m.move.side]+length)
		if found {
			s = guess
			break
		}
	}
	if !found {
		rank := m.mix.Uint(c, kindShapeRank, uint64(slices.Index(d.latest, s)-askedShapes), 0, wide)
		s = d.latest[askedShapes+rank%uint64(len(d.latest)-askedShapes)]
	}
	*byNarrow, *byWide = s, s
	return s
}

// codeTemplate spells out a template.
func (m *Coder) codeTemplate(c *coder.Coder, template []byte, how novelty, limit int) (*shape, error) {
	d := &m.shapes
	how = novelty(m.mix.Choice(c, kindNovelty, int(how), int(novelties), d.earlier[0]&1))
	template, err := m.text.Code(c, template, limit)
	if err != nil {
		return nil, errDamaged
	}
	if m.trainer != nil {
		m.trainer.texts = append(m.trainer.texts, bytes.Clone(template))
	}
	switch how {
	case kept:
		if len(template) > maxTemplate || len(d.latest) >= maxShapes {
			return nil, errDamaged
		}
		return d.keep(bytes.Clone(template)), nil
	case verbatim:
		d.novel.cut(nil)
		d.novel.tail = template
	default:
		d.novel.cut(template)
		for i, h := range d.novel.holes {
			if h.kind == holeLine { // in prose, the word before says nothing
				d.novel.holes[i].key = uint64(min(i, 1))
			}
		}
	}
	return &d.novel, nil
}
