package tags

import "github.com/ccompress/ccompress/internal/codec/mix"

// A tailPass codes the tails of a block.
type tailPass struct {
	pass
	openings

	// The current game.
	head    *Summary
	event   *value
	players [2]*value
	values  []*value // by field
	tags    []Tag
	output  []byte
}

func (p *tailPass) init(config mix.Config, priors string, b *budget, book *book) {
	p.pass.init(config, priors, b)
	p.book, p.labels = book, make([]*value, book.labels())
}

func (p *tailPass) game(h *Summary, tags []Tag, facts *Facts) []Tag {
	p.recall(h, facts)
	for i := range h.schema.fields {
		f := &h.schema.fields[i]
		if f.role.early() {
			continue
		}
		if p.budget.spent(p.c) {
			return tags
		}
		v := p.field(f, h.present.tag(tags, i), facts)
		p.values[i] = v
		p.finish(f, v)
		if f.side == noSide {
			p.refs.add(f.name, v)
		}
	}
	if p.budget.spent(p.c) || !p.c.Decoding() {
		return tags
	}
	return p.list()
}

// recall starts a game from what its head said.
func (p *tailPass) recall(h *Summary, facts *Facts) {
	p.head, p.news, p.previous, p.changed = h, h.news, absent, false
	p.event, p.players = absent, [2]*value{absent, absent}
	p.refs.reset(facts)
	p.line.known = false
	p.values = append(p.values[:0], make([]*value, len(h.schema.fields))...)
	for i, at := range h.schema.early {
		f, v := &h.schema.fields[at], h.values[i]
		switch p.values[at] = v; f.role {
		case roleEvent:
			p.event = v
		case rolePlayer:
			p.players[f.side] = v
		case roleRound:
		default:
			continue
		}
		p.refs.add(f.name, v)
	}
	p.duration = 0
	if clocks := facts.Clocks; h.Base >= 0 && clocks[0] >= 0 && clocks[1] >= 0 {
		given := 2*int64(h.Base) + int64(h.Increment)*int64(len(facts.Moves))
		p.duration = max(given-(int64(clocks[0])+int64(clocks[1]))/100, 0) % secondsInDay
	}
}

func (p *tailPass) field(f *field, want *Tag, facts *Facts) *value {
	p.refs.result = [2]*value{}
	switch {
	case f.role == roleOpening:
		return p.codeOpening(f, want, facts)
	case f.role == roleEnding:
		if o := outcomeOf(p.head.Result); o < drawn {
			p.refs.result = [2]*value{p.players[o], p.players[1-o]}
		}
		return p.general(f, want, 0, ending(p.head, facts))
	case f.side != noSide:
		return p.general(f, want, p.players[f.side].hash, [2]uint64{uint64(p.head.Ratings[f.side] / 50), p.event.hash})
	}
	// A date is likely to turn over late in the day.
	return p.general(f, want, p.event.hash, [2]uint64{uint64(p.times[0] / 1800), p.previous.hash})
}

// ending describes how a game ended, in brief and in more detail.
func ending(h *Summary, facts *Facts) [2]uint64 {
	o, final := outcomeOf(h.Result), facts.Final
	if final == nil {
		return [2]uint64{uint64(o), uint64(o)}
	}
	mover, moves := int(final.Turn()), facts.Moves
	n := len(moves)
	over := (o >= drawn || final.InCheck()) && !final.HasMoves()
	repeats := n >= 8 && moves[n-1] == moves[n-5] && moves[n-2] == moves[n-6]
	clock := uint64(0)
	if left := facts.Clocks[mover]; left >= 0 {
		clock = 1 + bitLength(left/100)
	}
	brief := mix.Hash(uint64(o.points(mover)), bit(over), bit(n < 2), bit(final.QuietPlies() >= 100),
		bit(o == drawn && repeats), bit(o == drawn && final.Occupied().Count() <= 3), (min(clock, 8)+1)/2)
	detail := mix.Hash(uint64(o.points(mover)), bit(over), uint64(scale(n/8)), bitLength(h.Base/60), bit(h.Increment > 0))
	if over || clock != 0 {
		detail = mix.Hash(uint64(o), uint64(mover), bit(over), bit(final.InCheck()), clock)
	}
	return [2]uint64{brief, detail}
}

// list returns a decoded game's tags.
func (p *tailPass) list() []Tag {
	p.tags, p.output = p.tags[:0], p.output[:0]
	keep := func(text string) []byte {
		p.output = append(p.output, text...)
		return p.output[len(p.output)-len(text) : len(p.output) : len(p.output)]
	}
	for i, v := range p.values {
		if v != absent {
			p.tags = append(p.tags, Tag{keep(p.head.schema.fields[i].name.text), keep(v.text)})
		}
	}
	return p.tags
}
