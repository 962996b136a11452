package tags

import (
	"slices"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/mix"
)

// A topic is what a block has shown of the tags of one name. WhiteTitle and
// BlackTitle, and all such pairs, share one.
type topic struct {
	hash     uint64
	last     *value
	run      int    // how many times in a row last has repeated
	priorRun int    // the same for the value before it
	history  uint64 // two bits a value: which guess was right

	values, forms dictionary
	holes         []hole
	book          *reading // of an opening tag
}

// observe records a value, and reports whether it differs from the last.
func (t *topic) observe(v *value) bool {
	changed := t.last == nil || t.last.hash != v.hash
	if t.run++; changed {
		t.priorRun, t.run = t.run-1, 0
	}
	t.last = v
	return changed
}

// A question is the coding of one value.
type question struct {
	*field
	want    *Tag
	about   [2]uint64 // what else bears on the value, the more telling first
	guesses [8]*value // by source, the likeliest first; nil for no guess
}

func (q *question) guessed(v *value) bool {
	for _, g := range &q.guesses {
		if g != nil && g.hash == v.hash && g.text == v.text {
			return true
		}
	}
	return false
}

// sources returns the set of guesses that are v, and the set of all guesses.
func (q *question) sources(v *value) (agree, all uint64) {
	for i, g := range &q.guesses {
		if g != nil {
			all |= 1 << i
			agree |= bit(g == v || g.hash == v.hash && g.text == v.text) << i
		}
	}
	return agree, all
}

// general codes any value. It first guesses what went with the same owner (a
// player or an event), the last value, and what went with the previous tag.
func (p *pass) general(f *field, want *Tag, owner uint64, about [2]uint64) *value {
	t := f.topic
	q := question{field: f, want: want, about: about}
	keys := [2]uint64{mix.Hash(t.hash, owner), mix.Hash(t.hash, p.previous.hash, 0)}
	// A constant needs no memory.
	steady := f.side == noSide && (t.run >= 32 || p.cheap && t.run >= 2 && p.news&newEvent == 0)
	switch {
	case f.role == roleEnding:
		return p.unguessed(&q)
	case f.side != noSide:
		q.guesses[0] = p.memory[keys[0]]
	case steady:
		q.guesses[1] = t.last
	default:
		q.guesses[0], q.guesses[1], q.guesses[2] = p.memory[keys[0]], t.last, p.memory[keys[1]]
	}
	if t.last != nil && t.last.borrowed {
		q.guesses[1] = nil
	}
	v := p.guess(&q)
	if v == nil {
		v = p.unguessed(&q)
	} else if steady {
		return v
	}
	if !v.borrowed && q.guesses[0] != v {
		p.remember(keys[0], v)
	}
	if !v.borrowed && q.guesses[2] != v && f.side == noSide {
		p.remember(keys[1], v)
	}
	return v
}

// guess offers each distinct guess in turn. It returns the right one, or nil.
func (p *pass) guess(q *question) *value {
	t := q.topic
	history := t.history
	t.history <<= 2
	offered := uint64(0)
	for i, g := range &q.guesses {
		if g == nil || offered>>i&1 != 0 {
			continue
		}
		agree, all := q.sources(g)
		offered |= agree
		source := agree<<8 | all
		setting := uint64(p.news)<<1 | bit(p.changed)
		state := t.hash + source<<8 + setting
		var right bool
		if p.cheap {
			right = p.mix.Flag(p.c, kindGuess, g.is(q.want), state+history&15<<32)
		} else {
			right = p.mix.Flag(p.c, kindGuess, g.is(q.want),
				state,
				mix.Hash(t.hash, source, history&0xfff),
				mix.Hash(state, uint64(scale(t.run)), uint64(scale(t.priorRun))),
				mix.Hash(t.hash, agree, q.about[0]),
				mix.Hash(t.hash, g.hash, q.about[1]),
				mix.Hash(source, setting, history&0xff))
		}
		if right {
			t.history |= uint64(min(i+1, 3))
			t.values.use(g)
			return g
		}
	}
	return nil
}

// unguessed codes a value that no guess gave: as absent, from the dictionary,
// or anew.
func (p *pass) unguessed(q *question) *value {
	t := q.topic
	if !q.guessed(absent) && p.mix.Flag(p.c, kindAbsent, q.want == nil,
		t.hash, mix.Hash(t.hash, q.about[0]), mix.Hash(t.hash, q.about[1]), mix.Hash(t.hash, bit(t.last == absent), bit(p.previous == absent))) {
		return absent
	}
	text := textOf(q.want)
	if e := p.pick(q, &t.values, t.hash, t.values.find(text)); e != nil {
		return &e.value
	}
	if q.role == roleOpening {
		return &p.enter(&t.values, p.spellOpening(q)).value
	}
	return p.formed(q)
}

// A dictionary holds the values, or the forms, that a topic has had.
type dictionary struct {
	entries []*entry
	byText  map[string]*entry
	recent  []*entry // the latest first
	uses    int
	history uint64 // one bit a pick: whether it found an entry
}

type entry struct {
	value
	index int
	uses  int
	form  form // in a dictionary of forms
}

const maxRecent = 12

func (d *dictionary) find(text []byte) *entry { return d.byText[string(text)] }

// enter adds text to a dictionary, if there is room, and returns its entry.
func (p *pass) enter(d *dictionary, text string) *entry {
	e := &entry{value: value{text: text, hash: mix.HashText(text)}, index: len(d.entries)}
	if p.entries < maxEntries {
		if d.byText == nil {
			d.byText = map[string]*entry{}
		}
		p.entries++
		d.entries, d.byText[text] = append(d.entries, e), e
		d.promote(e)
	}
	return e
}

// use notes that a guess was right, which makes its entry the latest.
func (d *dictionary) use(v *value) {
	if len(d.recent) > 0 && &d.recent[0].value == v {
		d.recent[0].uses++
		d.uses++
	} else if e := d.byText[v.text]; e != nil && v != absent {
		d.promote(e)
	}
}

func (d *dictionary) promote(e *entry) {
	e.uses++
	d.uses++
	at := slices.Index(d.recent, e)
	if at < 0 {
		if len(d.recent) < maxRecent {
			d.recent = append(d.recent, nil)
		}
		at = len(d.recent) - 1
	}
	copy(d.recent[1:], d.recent[:at])
	d.recent[0] = e
}

// pick codes an entry of d, or nil for none. name tells d from the others.
func (p *pass) pick(q *question, d *dictionary, name uint64, want *entry) *entry {
	if len(d.entries) == 0 {
		return nil
	}
	_, guesses := q.sources(absent)
	found := p.mix.Flag(p.c, kindKnown, want != nil,
		mix.Hash(name, d.history&3, uint64(p.news)),
		mix.Hash(name, q.about[0]),
		mix.Hash(name, guesses, bit(p.changed), d.history&0x3f),
		mix.Hash(length(len(d.entries)), length(d.uses/len(d.entries)), d.history&3))
	d.history = d.history<<1 | bit(found)
	if !found {
		return nil
	}
	e := p.pickRecent(q, d, name, want)
	if e == nil {
		index := uint64(0)
		if want != nil {
			index = uint64(want.index)
		}
		size := uint64(coder.Log2(uint64(len(d.entries))) >> 7)
		index = p.mix.Uint(p.c, kindIndex, index, name, mix.Hash(name, q.about[0]), mix.Hash(name, size), size)
		if index >= uint64(len(d.entries)) {
			p.fail()
			index = 0
		}
		e = d.entries[index]
	}
	d.promote(e)
	return e
}

// pickRecent offers the latest entries in turn.
func (p *pass) pickRecent(q *question, d *dictionary, name uint64, want *entry) *entry {
	rest, left, rank := d.uses, len(d.entries), uint64(0)
	var offers [maxRecent]*entry
	n := 0
	for _, e := range d.recent {
		if d == &q.topic.values && q.guessed(&e.value) {
			rest, left = rest-e.uses, left-1
		} else {
			offers[n] = e
			n++
		}
	}
	for _, e := range offers[:n] {
		if left == 1 {
			return e
		}
		share := coder.Prob(int64(e.uses)*0xfffe/int64(rest) + 1)
		dense := mix.Hash(name, rank, uint64(share>>13))
		if q.role == roleEnding {
			dense = mix.Hash(e.hash, q.about[0])
		}
		if p.mix.HintedFlag(p.c, kindRecent, e == want, share, dense,
			mix.Hash(name, e.hash, q.about[0]),
			mix.Hash(name, e.hash, q.about[1]),
			mix.Hash(name, e.hash, p.previous.hash),
			mix.Hash(name, rank, uint64(q.side), bit(p.changed))) {
			return e
		}
		rest, left, rank = rest-e.uses, left-1, rank+1
	}
	return nil
}
