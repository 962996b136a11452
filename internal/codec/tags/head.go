package tags

import (
	"slices"
	"strings"

	"github.com/ccompress/ccompress/internal/codec/mix"
)

// tagless is the head of all games without tags.
var tagless = &Summary{Base: -1}

// A headPass codes the heads of a block.
type headPass struct {
	pass
	schema     *schema
	schemaCase uint64
	topics     map[string]*topic
	present    fieldSet // in the current game; empty when decoding

	roster
	ratings
	event, round *value
	outcome      outcome
}

func (p *headPass) init(config mix.Config, priors string, b *budget, w *weights) {
	p.pass.init(config, priors, b)
	p.schema, p.topics = &schema{}, map[string]*topic{}
	p.event, p.round = absent, absent
	p.roster.init(w)
}

func (p *headPass) game(tags []Tag) *Summary {
	if !p.codeSchema(tags) {
		return tagless
	}
	s := p.schema
	p.budget.fields -= max(len(s.fields), spareFields)
	h := &Summary{Base: -1, present: p.present, schema: s, values: make([]*value, len(s.early))}
	p.news, p.previous, p.changed, p.outcome = 0, absent, false, undecided
	p.refs.reset(nil)
	p.sitDown()
	for i, at := range s.early {
		f := &s.fields[at]
		h.values[i] = absent
		if !p.budget.spent(p.c) {
			h.values[i] = p.field(f, p.present.tag(tags, at))
		}
		p.finish(f, h.values[i])
	}
	p.standUp()
	h.news = p.news
	for i, v := range slices.Backward(h.values) {
		if f := &s.fields[s.early[i]]; v != absent {
			h.note(f.role, f.side, v)
		}
	}
	p.budget.spent(p.c)
	return h
}

func (p *headPass) field(f *field, want *Tag) *value {
	if f.repeat {
		return p.general(f, want, 0, [2]uint64{})
	}
	switch f.role {
	case roleEvent:
		v := p.general(f, want, 0, [2]uint64{p.event.hash})
		if v.hash != p.event.hash {
			p.news |= newEvent
		}
		p.event = v
		return v
	case roleRound:
		return p.codeRound(f, want)
	case rolePlayer:
		return p.codePlayer(f, want)
	case roleResult:
		return p.codeResult(f, want)
	case roleRating:
		return p.codeRating(f, want)
	case roleChange:
		return p.codeChange(f, want)
	case roleTimeControl:
		return p.codeTimeControl(f, want)
	}
	return p.general(f, want, p.event.hash, [2]uint64{p.event.hash, p.previous.hash})
}

func (p *headPass) codeRound(f *field, want *Tag) *value {
	q := question{field: f, want: want, about: [2]uint64{uint64(p.pool.due()), p.event.hash}}
	if p.news != 0 {
		q.about[0] = 1 << 32
	}
	q.guesses[1] = f.topic.last
	v := p.answer(&q)
	if major(v.text) != major(p.round.text) {
		p.news |= newRound
	}
	p.sameBoard, p.round = v.hash == p.round.hash, v
	return v
}

// major returns a round without its board or game number.
func major(round string) string {
	major, _, _ := strings.Cut(round, ".")
	return major
}

// codeTimeControl guesses what each player last played in the event.
func (p *headPass) codeTimeControl(f *field, want *Tag) *value {
	key := mix.Hash(f.topic.hash, p.event.hash)
	q := question{field: f, want: want, about: [2]uint64{p.event.hash, mix.Hash(p.event.hash, uint64(p.seats[0].rating/200))}}
	q.guesses[0], q.guesses[1], q.guesses[2] = p.seats[0].timeControl, p.seats[1].timeControl, p.memory[key]
	v := p.answer(&q)
	p.seats[0].timeControl, p.seats[1].timeControl = v, v
	if q.guesses[2] != v {
		p.remember(key, v)
	}
	return v
}

// Summarize returns what Coder.BeforeMoves tells of a game with these tags.
func Summarize(tags []Tag) *Summary {
	h := &Summary{Base: -1}
	for _, tag := range slices.Backward(tags) {
		if _, r, side := classify(string(tag.Name)); r.early() {
			h.note(r, side, newValue(string(tag.Value)))
		}
	}
	return h
}

// note takes in a tag. Tags come last first, so that the first of a name counts.
func (h *Summary) note(r role, side int, v *value) {
	switch r {
	case rolePlayer:
		if h.Names[side] = v.hash | 1; v.text == "" || v.text == "?" {
			h.Names[side] = 0
		}
	case roleRating:
		h.Ratings[side], _ = parseRating(v.text)
	case roleResult:
		h.Result = v.text
	case roleTimeControl:
		h.Base, h.Increment = parseTimeControl(v.text)
	case roleVariant:
		h.Variant = v.text
	case roleFEN:
		h.FEN = v.text
	}
}
