package tags

import (
	"bytes"
	"strings"

	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A filler is a pass's state for filling the holes of forms.
type filler struct {
	refs     references
	fillings []filling

	date     int64    // the latest of any tag
	times    [2]int64 // the latest two of any tag
	elapsed  int64    // between the latest time and its tag's previous one
	duration int64    // of the game, by its clocks
	array    int64
}

// A hole is what a topic has shown at one place of its forms.
type hole struct {
	name    uint64
	last    int64
	lastID  []byte
	history uint64 // one bit a value: whether it was near its prediction
	step    int64  // the last difference from the prediction
	record  record
}

// lastStep returns the sign and size of step, as a context.
func (h *hole) lastStep() uint64 { return uint64(signedScale(int(clamp(h.step, 1<<20)))) }

// formed codes a value as a form and the fillings of its holes.
func (p *pass) formed(q *question) *value {
	t, text := q.topic, textOf(q.want)
	var formText []byte
	if !p.c.Decoding() {
		formText = p.chooseForm(q)
	}
	e := p.pick(q, &t.forms, t.hash+1, t.forms.find(formText))
	if e == nil {
		s := subject{topic: t.hash, like: p.likeText(t)}
		e = p.enter(&t.forms, p.spell(formText, 2*MaxValue, s))
		var ok bool
		if e.form, ok = parseForm(e.text); !ok {
			return p.fail()
		}
	}
	p.fillings, _ = e.form.match(p.fillings[:0], text, &p.refs)
	p.fill(q, e.form)
	var ok bool
	if p.text, ok = e.form.render(p.text[:0], p.fillings, &p.refs); !ok || p.budget.err != nil {
		return p.fail()
	}
	borrowed := e.form.has(opReference)
	if !borrowed && (q.role == roleTimeControl || e.form.wordy()) {
		return &p.enter(&t.values, string(p.text)).value
	}
	v := newValue(string(p.text))
	v.borrowed = borrowed
	return v
}

// likeText returns the topic's latest forms, and the previous tag's value.
func (p *pass) likeText(t *topic) (like []byte) {
	for _, e := range t.forms.recent[:min(len(t.forms.recent), 4)] {
		like = appendLike(like, e.text)
	}
	return appendLike(like, p.previous.text)
}

// chooseForm returns the text of a form that the wanted value has: a recent one
// if it can, since a new one must be spelled.
func (p *pass) chooseForm(q *question) []byte {
	text, refs := q.want.Value, &p.refs
	if q.side != noSide {
		refs = &references{} // a player's facts must be fit to remember
	}
	var match *entry
	recent := q.topic.forms.recent
	for _, e := range recent[:min(len(recent), 3)] {
		var ok bool
		if p.fillings, ok = e.form.match(p.fillings[:0], text, refs); ok {
			match = e
			break
		}
	}
	// A reference beats holes that happen to fit.
	if match == nil || !match.form.has(opReference) {
		if code, ok := refs.whole(text); ok {
			return append(p.text[:0], byte(opReference), code)
		}
	}
	if match != nil {
		return append(p.text[:0], match.text...)
	}
	derived := deriveForm(nil, text, refs)
	if f, ok := parseForm(string(derived)); ok {
		if _, ok := f.match(p.fillings[:0], text, refs); ok {
			return derived
		}
	}
	return appendLiteral(nil, text)
}

// fill codes p.fillings.
func (p *pass) fill(q *question, f form) {
	t := q.topic
	// A number starts afresh when one before it has moved, as boards do in a round.
	moved := p.news&newEvent != 0 && q.role == roleRound
	n := 0
	for _, part := range f {
		if part.op == opText {
			continue
		}
		if p.c.Decoding() {
			p.fillings = append(p.fillings[:n], filling{})
		}
		if n == len(t.holes) {
			t.holes = append(t.holes, hole{name: mix.Hash(t.hash, uint64(n))})
		}
		fill, h := &p.fillings[n], &t.holes[n]
		switch part.op {
		case opNumber:
			fill.number = p.number(q, h, fill.number, moved)
		case opDate:
			fill.number = p.codeDate(h, fill.number)
		case opTime:
			fill.number = p.codeTime(h, fill.number)
		case opID:
			fill.text = p.id(h, fill.text, int(part.arg))
		case opArray:
			fill.number = p.codeArray(h, fill.number)
		}
		moved = moved || fill.number != h.last
		h.last = fill.number
		n++
	}
}

// near codes whether a value is close to its prediction.
func (p *pass) near(h *hole, near bool, setting, detail uint64) bool {
	setting = mix.Hash(h.name, setting)
	near = p.mix.Flag(p.c, kindNear, near, setting+h.history&1, setting+h.history&0x3f, mix.Hash(setting, detail))
	h.history = h.history<<1 | bit(near)
	return near
}

// number codes a number as a step from the last one, or by its digits.
func (p *pass) number(q *question, h *hole, n int64, moved bool) int64 {
	step := n - h.last
	small := abs(step) <= 16 && !moved && q.role != roleTimeControl
	if !p.near(h, small || bitLength(step)+7 <= bitLength(n), bit(moved)|uint64(p.news)<<1, uint64(h.last)) {
		return p.digits(q, h, n, moved)
	}
	h.step = p.mix.Int(p.c, kindStep, step, h.name+bit(moved),
		mix.Hash(h.name, h.lastStep()),
		mix.Hash(h.name, uint64(h.last), q.about[1]),
		mix.Hash(h.name, q.about[0]),
		mix.Hash(h.name, uint64(coder.Log2(uint64(abs(p.elapsed)))>>6)))
	if n = h.last + h.step; n < 0 || n >= 1e18 {
		p.fail()
		return 0
	}
	return n
}

// digits codes a number from the left, as its first digits often say where it
// was issued.
func (p *pass) digits(q *question, h *hole, n int64, moved bool) int64 {
	const learned = 5
	var wantBuffer, lastBuffer [maxDigits + 1]byte
	want, last := appendPadded(wantBuffer[:0], n, 0), appendPadded(lastBuffer[:0], h.last, 0)
	name := h.name + bit(moved)
	extra := p.mix.Uint(p.c, kindDigits, uint64(len(want)-1), name, mix.Hash(name, uint64(len(last))), mix.Hash(name, q.about[1]))
	if extra >= maxDigits {
		p.fail()
		return 0
	}
	size, alike := int(extra)+1, int(extra)+1 == len(last)
	n = 0
	for i := range size {
		digit, expected := uint32(0), uint64(0)
		if i < len(want) {
			digit = uint32(want[i] - '0')
		}
		if alike {
			expected = uint64(last[i])
		}
		if place := mix.Hash(name, extra, uint64(i)); i >= learned || p.cheap && i >= 3 {
			digit = p.c.Uniform(digit, 10)
		} else {
			prefix := mix.Hash(place, uint64(n))
			digit = p.mix.Symbol(p.c, kindDigit, digit, 4, prefix, mix.Hash(prefix, q.about[0]), mix.Hash(prefix, q.about[1]), mix.Hash(place, expected), 0)
		}
		if digit > 9 {
			p.fail()
			return 0
		}
		alike = expected == uint64(digit)+'0'
		n = n*10 + int64(digit)
	}
	return n
}

// codeDate codes a step from the tag's last date or the latest of any tag.
func (p *pass) codeDate(h *hole, days int64) int64 {
	const usual, maxDays = 2020 * daysInYear, 10000 * daysInYear
	bases := [2]int64{h.last, p.date}
	best, miss := h.record.best(len(bases))
	base := bases[best]
	if base == 0 {
		base, miss = usual, 64
	}
	if p.date != 0 && h.last == 0 {
		base, miss = p.date, 65
	}
	base = min(base, maxDays)
	days = base + p.mix.Int(p.c, kindDate, days-base, mix.Hash(h.name, bit(miss >= 64), uint64(p.news)),
		mix.Hash(miss, uint64(p.news)),
		mix.Hash(h.name, h.lastStep()),
		mix.Hash(h.name, uint64(base%daysInMonth/28)))
	if days < 0 || days >= maxDays {
		p.fail()
		return 0
	}
	for i, b := range bases {
		h.record.note(i, days-b)
	}
	h.step, p.date = days-base, days
	return days
}

// codeTime codes a time of day, or a duration, from the sum or difference that
// has come closest of late.
func (p *pass) codeTime(h *hole, seconds int64) int64 {
	latest := p.times[0]
	bases := [...]int64{h.last, latest, latest + p.duration, p.duration, h.last + latest, latest - p.times[1]}
	best, miss := h.record.best(len(bases))
	step := around(seconds - bases[best])
	setting := mix.Hash(h.name, bit(p.changed), uint64(best))
	if p.near(h, abs(step) < 1<<11, bit(p.changed), miss) {
		h.step = p.mix.Int(p.c, kindTimeStep, step, setting,
			mix.Hash(h.name, miss),
			mix.Hash(h.name, h.lastStep()),
			mix.Hash(h.name, p.previous.hash),
			mix.Hash(h.name, uint64(coder.Log2(uint64(p.duration))>>7)))
		seconds = (around(bases[best]) + h.step%secondsInDay + 2*secondsInDay) % secondsInDay
	} else {
		part := func(v int64, width int, unit, detail uint64) int64 {
			return int64(p.mix.Symbol(p.c, kindTimePart, uint32(v), width, h.name+unit, mix.Hash(setting, unit, detail), unit))
		}
		hour := part(seconds/3600, 5, 0, uint64(h.last/3600))
		minute := part(seconds/60%60, 6, 1, uint64(h.last/60%60/4))
		second := part(seconds%60, 6, 2, uint64(min(minute%15, 2)))
		seconds = ((hour*60+minute)*60 + second) % secondsInDay
	}
	for i, b := range bases {
		h.record.note(i, around(seconds-b))
	}
	p.times, p.elapsed = [2]int64{seconds, latest}, around(seconds-h.last)
	return seconds
}

// around returns the shortest way round the clock.
func around(seconds int64) int64 {
	return (seconds%secondsInDay+secondsInDay*3/2)%secondsInDay - secondsInDay/2
}

// The alphabets of ids. Each id takes the first that holds it.
var alphabets = [...]string{
	"0123456789",
	"0123456789abcdef",
	"0123456789ABCDEF",
	"0123456789abcdefghijklmnopqrstuvwxyz",
	"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
}

func spelledIn(id []byte, alphabet string) bool {
	return span(id, func(b byte) bool { return strings.IndexByte(alphabet, b) >= 0 }) == len(id)
}

// id codes the hole's last id again, or one of equally likely characters.
func (p *pass) id(h *hole, id []byte, size int) []byte {
	const again = len(alphabets)
	which := again
	if !bytes.Equal(id, h.lastID) {
		which = 0
		for !spelledIn(id, alphabets[which]) {
			which++
		}
	}
	which = int(p.mix.Symbol(p.c, kindID, uint32(which), 3, mix.Hash(h.name, h.history&7), h.name, mix.Hash(h.name, uint64(p.news))))
	if h.history = uint64(which); which >= again {
		return h.lastID
	}
	alphabet := alphabets[which]
	h.lastID = h.lastID[:0]
	for i := range size {
		digit := 0
		if !p.c.Decoding() {
			digit = strings.IndexByte(alphabet, id[i])
		}
		h.lastID = append(h.lastID, alphabet[p.c.Uniform(uint32(digit), uint32(len(alphabet)))])
	}
	return h.lastID
}

// codeArray codes a back rank, which for White mostly mirrors Black's.
func (p *pass) codeArray(h *hole, n int64) int64 {
	if !p.near(h, n == p.array, uint64(opArray)<<8, 0) {
		p.array = int64(p.c.Uniform(uint32(n), uint32(len(arrays()))))
	}
	return p.array
}
