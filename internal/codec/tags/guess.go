package tags

import "github.com/ccompress/ccompress/internal/codec/mix"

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

// unguessed codes a value that no guess gave.
func (p *pass) unguessed(q *question) *value {
	if v := p.familiar(q); v != nil {
		return v
	}
	return p.formed(q)
}

// familiar codes a value as absent or from the dictionary, or else returns nil.
func (p *pass) familiar(q *question) *value {
	t := q.topic
	if !q.guessed(absent) && p.mix.Flag(p.c, kindAbsent, q.want == nil,
		t.hash,
		mix.Hash(t.hash, q.about[0]),
		mix.Hash(t.hash, q.about[1]),
		mix.Hash(t.hash, bit(t.last == absent), bit(p.previous == absent))) {
		return absent
	}
	if e := p.pick(q, &t.values, t.hash, t.values.find(textOf(q.want))); e != nil {
		return &e.value
	}
	return nil
}

// answer codes a value by its guesses or else as unguessed.
func (p *pass) answer(q *question) *value {
	if v := p.guess(q); v != nil {
		return v
	}
	return p.unguessed(q)
}
