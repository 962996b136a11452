package tags

import (
	"slices"

	"github.com/ccompress/ccompress/internal/codec/mix"
	"github.com/ccompress/ccompress/internal/format"
)

// A beforePass codes the tags that come before the moves, for the games of a
// block.
type beforePass struct {
	pass
	schema      *schema
	schemaCase  uint64
	statsByStem map[string]*tagStats
	present     columnSet // in the current game; empty when decoding

	roster
	ratingStats
	event, round *value
	outcome      outcome
}

func (p *beforePass) init(version format.Version, config mix.Config, priors string, b *budget, w *pairingWeights) {
	p.pass.init(version, config, priors, b)
	p.schema, p.statsByStem = &schema{}, map[string]*tagStats{}
	p.event, p.round = absent, absent
	p.roster.init(w)
}

// codeGame codes a game's schema, then its values in the order of their roles.
func (p *beforePass) codeGame(tags []Tag) *Summary {
	if !p.codeSchema(tags) {
		return tagless
	}
	s := p.schema
	p.budget.columns -= max(len(s.columns), spareColumns)
	h := &Summary{Base: -1, present: p.present, schema: s, values: make([]*value, len(s.before))}
	p.boundary, p.previous, p.changed, p.outcome = 0, absent, false, undecided
	p.refs.reset(nil)
	p.startGame()
	for i, at := range s.before {
		f := &s.columns[at]
		h.values[i] = absent
		if !p.budget.spent(p.c) {
			h.values[i] = p.codeColumn(f, p.present.tag(tags, at))
		}
		p.finishColumn(f, h.values[i])
	}
	p.endGame()
	h.boundary, h.date = p.boundary, p.date
	for i, v := range slices.Backward(h.values) {
		if f := &s.columns[s.before[i]]; v != absent {
			h.add(f.role, f.side, v)
		}
	}
	p.budget.spent(p.c)
	return h
}

// codeColumn codes one value with the model for its role.
func (p *beforePass) codeColumn(f *column, want *Tag) *value {
	if f.duplicate {
		return p.codeGeneric(f, want, 0, [2]uint64{})
	}
	switch f.role {
	case roleEvent:
		v := p.codeGeneric(f, want, 0, [2]uint64{p.event.hash})
		if v.hash != p.event.hash {
			p.boundary |= newEvent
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
	case roleRatingDiff:
		return p.codeRatingDiff(f, want)
	case roleTimeControl:
		return p.codeTimeControl(f, want)
	case roleSite, roleDate:
		// These follow the event, and not the ratings that were coded last.
		p.previous, p.changed = p.event, p.boundary&newEvent != 0
		return p.codeGeneric(f, want, p.event.hash, [2]uint64{p.round.hash, p.event.hash})
	}
	return p.codeGeneric(f, want, p.event.hash, [2]uint64{p.event.hash, p.previous.hash})
}
