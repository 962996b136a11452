package tags

import (
	"slices"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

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
		mix.Hash(bitLength(len(d.entries)), bitLength(d.uses/len(d.entries)), d.history&3))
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
