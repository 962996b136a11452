package tags

import (
	"fmt"
	"slices"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// How far into a game the full and the cheap model look for its opening.
const (
	bookPlies  = 28
	cheapPlies = 16
)

// longestDetour is how many plies a game may leave the earlier ones for, and
// still be found to transpose into them.
const longestDetour = 6

// cheapAnchors is how many names a cheap model is content with. The deepest
// come first, and the first few moves have the most.
const cheapAnchors = 12

// openings is what a pass knows of the names of openings.
type openings struct {
	book   *book
	labels []*value // those of the book that have been used
	line   line

	// visitors holds the last game to reach each position.
	visitors map[uint64]*visit
}

// A visit holds a game's opening tags.
type visit struct {
	topics [4]*topic
	values [4]*value
}

// A line is the current game's opening.
type line struct {
	known     bool
	positions []uint64
	anchors   []anchor // the deepest first
	deepest   [maxSchemes]*anchor

	own, neighbor *visit // neighbor went the same way for longest
	shared        int    // plies
	surprises     uint64 // how the game's opening tags were found so far
}

// positionsOf appends the hashes of a game's first positions.
func positionsOf(dst []uint64, facts *Facts, plies int) []uint64 {
	if facts.Start == nil {
		return dst
	}
	position := *facts.Start
	dst = append(dst, position.Hash())
	for _, m := range facts.Moves[:min(len(facts.Moves), plies)] {
		position.Play(m)
		dst = append(dst, position.Hash())
	}
	return dst
}

// walk follows the game through the book and the block's earlier games.
func (p *tailPass) walk(facts *Facts) {
	l, plies := &p.line, bookPlies
	if p.cheap {
		plies = cheapPlies
	}
	*l = line{known: true, positions: positionsOf(l.positions[:0], facts, plies), anchors: l.anchors[:0]}
	for ply := len(l.positions) - 1; ply >= 0 && (!p.cheap || len(l.anchors) < cheapAnchors); ply-- {
		l.anchors = p.book.appendAnchors(l.anchors, l.positions[ply], ply)
	}
	for i := range slices.Backward(l.anchors) {
		l.deepest[l.anchors[i].scheme] = &l.anchors[i]
	}
	if p.cheap {
		return
	}
	if p.visitors == nil {
		p.visitors = map[uint64]*visit{}
	}
	l.own = &visit{}
	for ply, position := range l.positions {
		if ply > l.shared+longestDetour {
			break
		}
		if v := p.visitors[position]; v != nil {
			l.neighbor, l.shared = v, ply
		}
		if len(p.visitors) < 4*maxEntries && ply <= l.shared+3 {
			p.visitors[position] = l.own
		}
	}
}

func (v *visit) get(t *topic) *value {
	if v != nil {
		if i := slices.Index(v.topics[:], t); i >= 0 {
			return v.values[i]
		}
	}
	return nil
}

func (v *visit) put(t *topic, value *value) {
	if v != nil {
		if i := slices.Index(v.topics[:], nil); i >= 0 {
			v.topics[i], v.values[i] = t, value
		}
	}
}

// The sources of guesses at an opening.
const (
	fromRun      = iota // a value that never changes
	fromBook            // the deepest name in the most trusted scheme
	fromPlace           // the last game with the same deepest position of any scheme
	fromNeighbor        // the game that went the same way for longest
	fromSynonym         // the last game with the same name from the book
	fromRival           // another scheme
	fromShallow         // the next deepest name
	fromPartner         // the last game with the same previous tag
)

func (p *tailPass) codeOpening(f *field, want *Tag, facts *Facts) *value {
	t, l := f.topic, &p.line
	q := question{field: f, want: want, about: [2]uint64{p.previous.hash, p.event.hash}}
	if t.run >= 6 {
		if p.mix.Flag(p.c, kindRegular, t.last.is(want), mix.Hash(t.hash, bitLength(t.run)), mix.Hash(t.hash, t.last.hash), 0) {
			return t.last
		}
		q.guesses[fromRun] = t.last
	}
	if !l.known {
		p.walk(facts)
	}
	best := p.consultBook(&q)
	keys := [...]uint64{fromPlace: t.hash + 1, fromSynonym: t.hash + 2, fromPartner: mix.Hash(t.hash, p.previous.hash)}
	if len(l.anchors) > 0 {
		keys[fromPlace] += l.positions[l.anchors[0].ply]
	}
	if named := q.guesses[fromBook]; named != nil {
		keys[fromSynonym] += mix.Hash(named.hash)
	}
	remembered := []int{fromPlace, fromSynonym, fromPartner}
	if p.cheap {
		remembered = remembered[:1]
	}
	for _, source := range remembered {
		q.guesses[source] = p.memory[keys[source]]
	}
	q.guesses[fromNeighbor] = l.neighbor.get(t)

	v := p.guessOpening(&q, best)
	if v == nil {
		v = p.familiar(&q)
	}
	if v == nil {
		v = p.spellOpening(&q, facts)
	}
	for _, source := range remembered {
		if q.guesses[source] != v {
			p.remember(keys[source], v)
		}
	}
	p.judgeSchemes(t.book, v)
	l.own.put(t, v)
	return v
}

// A reading is how a topic uses the book.
type reading struct {
	schemes []int
	trust   [maxSchemes]int // how often each has been right of late
}

// consultBook adds the book's guesses, and returns the anchor of the first.
func (p *tailPass) consultBook(q *question) *anchor {
	if q.topic.book == nil {
		q.topic.book = &reading{schemes: p.book.schemesOf(q.topic.hash)}
	}
	r := q.topic.book
	var best, rival *anchor
	for _, scheme := range r.schemes {
		switch a := p.line.deepest[scheme]; {
		case a == nil:
		case best == nil || r.trust[scheme] > r.trust[best.scheme]:
			best, rival = a, best
		case rival == nil || r.trust[scheme] > r.trust[rival.scheme]:
			rival = a
		}
	}
	if best == nil {
		return nil
	}
	q.guesses[fromBook] = p.label(best.label)
	if p.cheap {
		return best
	}
	if rival != nil {
		q.guesses[fromRival] = p.label(rival.label)
	}
	if i := slices.IndexFunc(p.line.anchors, func(a anchor) bool { return a.scheme == best.scheme && a.label != best.label }); i >= 0 {
		q.guesses[fromShallow] = p.label(p.line.anchors[i].label)
	}
	return best
}

// judgeSchemes moves the trust in each scheme by whether it gave v.
func (p *tailPass) judgeSchemes(r *reading, v *value) {
	for _, scheme := range r.schemes {
		if a := p.line.deepest[scheme]; a != nil {
			r.trust[scheme] += int(bit(p.label(a.label).hash == v.hash))<<10 - r.trust[scheme]>>5
		}
	}
}

func (p *tailPass) label(l label) *value {
	v := p.labels[l]
	if v == nil {
		if v = absent; p.book.text(l) != "" {
			v = newValue(p.book.text(l))
		}
		p.labels[l] = v
	}
	return v
}

// guessOpening is like guess, with contexts that say how deep each guess rests.
func (p *tailPass) guessOpening(q *question, best *anchor) *value {
	t, l := q.topic, &p.line
	var offered uint64
	if refused := q.guesses[fromRun]; refused != nil {
		offered, _ = q.sources(refused)
	}
	var place, trust, support, lead uint64
	if best != nil {
		place, trust, support = l.positions[best.ply], uint64(t.book.trust[best.scheme]>>12), best.support
		lead = uint64(clamp(l.shared-best.ply, 5))
	}
	surprises := l.surprises
	l.surprises <<= 2
	for i, g := range &q.guesses {
		if g == nil || offered>>i&1 != 0 {
			continue
		}
		agree, all := q.sources(g)
		offered |= agree
		state := mix.Hash(t.hash, agree&0x1e, all&0x1e, uint64(i))
		if p.mix.Flag(p.c, kindOpening, g.is(q.want),
			mix.Hash(state, min(surprises&3, 2)),
			mix.Hash(agree, all, surprises),
			mix.Hash(state, lead),
			mix.Hash(state, trust, support),
			mix.Hash(t.hash, agree&0xe, lead, support, surprises&3),
			mix.Hash(g.hash, place),
			mix.Hash(g.hash, p.previous.hash, t.hash)) {
			l.surprises |= uint64(min(i, 2))
			if g != absent && !p.cheap && t.values.byText[g.text] == nil {
				p.enter(&t.values, g.text)
			}
			return g
		}
	}
	l.surprises |= 3
	return nil
}

// spellOpening spells a name with the help of the guesses, of the names in other
// schemes, and of the game's moves, which names often end in.
func (p *tailPass) spellOpening(q *question, facts *Facts) *value {
	var like []byte
	for _, g := range q.guesses[fromBook:fromRival] {
		if g != nil {
			like = appendLike(like, g.text)
		}
	}
	if !p.cheap {
		like = appendMoves(like, facts)
		for _, a := range p.line.deepest {
			if a != nil {
				like = appendLike(like, p.book.text(a.label))
			}
		}
	}
	text := p.spell(textOf(q.want), MaxValue, subject{topic: q.topic.hash, like: like, labels: p.book.all()})
	return &p.enter(&q.topic.values, text).value
}

// appendMoves appends the first moves as links write them: "-1.e4-e5-2.Nf3",
// and then each way to start with Black, as in "-1...e5-2.".
func appendMoves(dst []byte, facts *Facts) []byte {
	if facts.Start == nil {
		return dst
	}
	position := *facts.Start
	var black []byte
	for ply, m := range facts.Moves[:min(len(facts.Moves), bookPlies)] {
		number := ply/2 + 1
		if ply%2 == 0 {
			dst = position.PlaySAN(fmt.Appendf(dst, "-%d.", number), m)
			continue
		}
		start := len(dst) + 1
		dst = position.PlaySAN(append(dst, '-'), m)
		black = fmt.Appendf(black, "-%d...%s-%d.", number, dst[start:], number+1)
	}
	return append(dst, black...)
}
