package tags

import (
	"math/bits"
	"slices"

	"github.com/ccompress/ccompress/coder"
)

// A pairing chooses a player among a pool's entrants. Each gets a weight from
// features such as being due to play, score, color and rating. The features'
// weights come from the priors and go on learning, so one model serves Swiss
// and team events, matches, arenas and one player's games.
type pairing struct {
	weights   *weights
	features  [][features]uint8
	logits    []int32
	chances   []uint32
	whiteRank int // among those who were due
}

const (
	features      = 12
	featureValues = 32

	// A seat is White's, or Black's against a leader or against another.
	seats = 3

	weightUnit = 8 // weights are logits, with so many more bits
	maxWeight  = 1<<19 - 1
)

type (
	weightSet [features][featureValues]int32
	weights   [int(formats) * seats]weightSet
)

// code codes which of the pool's entrants takes a side; nil if it has none.
func (p *pairing) code(c *coder.Coder, pool *pool, side int, white, want *entrant) *player {
	if len(pool.entrants) == 0 {
		return nil
	}
	seat := side
	if side == 1 && (p.whiteRank > 1 || white.games == 0) {
		seat++
	}
	set := &p.weights[int(pool.format)*seats+seat]
	p.describe(pool, side, white)

	p.logits, p.chances = p.logits[:0], p.chances[:0]
	for i := range p.features {
		sum := int32(0)
		for k, v := range &p.features[i] {
			sum += set[k][v%featureValues]
		}
		p.logits = append(p.logits, sum>>weightUnit)
	}
	top, total := slices.Max(p.logits), uint32(0)
	for _, logit := range p.logits {
		chance := coder.Decay(int(top-logit))>>9 + 1
		p.chances, total = append(p.chances, chance), total+chance
	}
	chosen := c.Weighted(slices.Index(pool.entrants, want), p.chances, total)

	p.learn(set, chosen, total)
	p.whiteRank = int(p.features[chosen][0])
	return pool.entrants[chosen].player
}

// learn takes one step down the gradient of the code length.
func (p *pairing) learn(set *weightSet, chosen int, total uint32) {
	const rate = 4000
	unit := uint64(rate) << 32 / uint64(total)
	for i, chance := range p.chances {
		step := -int32((uint64(chance)*unit + 1<<31) >> 32)
		if i == chosen {
			step += rate
		}
		if step == 0 {
			continue
		}
		for k, v := range &p.features[i] {
			w := &set[k][v%featureValues]
			*w = max(-maxWeight, min(maxWeight, *w+step))
		}
	}
}

// describe computes the features of each entrant.
func (p *pairing) describe(pool *pool, side int, white *entrant) {
	high, low := pool.previous[0], pool.previous[1]
	if high.score < low.score || high.score == low.score && high.rating < low.rating {
		high, low = low, high
	}
	// Whom a candidate should resemble: White, or else the last board.
	peer := high
	if side == 1 {
		peer = seating{white, white.score, white.rating, white.game}
	} else if pool.played == 0 {
		peer.score = pool.entrants[0].score
	} else {
		peer.score = low.score
	}
	lowRank := pool.rankOf(low.entrant)
	whiteColors := white.colors & 3

	p.features = p.features[:0]
	rank := 0
	for _, e := range pool.entrants {
		waited := min(pool.rounds-e.round, 3)
		if pool.format == unpaired {
			waited = 1
		}
		if e == white {
			waited = 4
		}
		met := 0
		if side == 1 {
			met = min(slices.Index(white.opponents[:], e)+1, 3)
		}
		place, lowPlace := featureValues-1, featureValues-1
		if waited != 0 && e != white {
			place, lowPlace = scale(rank), signedScale(rank-lowRank)
			rank++
		}
		p.features = append(p.features, [features]uint8{
			uint8(place),
			uint8(lowPlace),
			uint8(waited + 5*met),
			uint8(min(2*scale((pool.games-e.game)>>4), 15) + scale(min(pool.games-e.game, 16))),
			uint8(clamp(e.score-peer.score, 7) + 7 + 16*int(bit(pool.played == 0))),
			uint8(e.colors&15 + 16*(whiteColors&1)),
			uint8(signedScale((e.rating - peer.rating) / 4)),
			uint8(signedScale((e.rating - low.rating) / 2)),
			uint8(signedScale(e.game - peer.game)),
			uint8(signedScale(e.game - pool.previous[1-side].game)),
			uint8(scale(e.games) + 16*min(e.streak, 1)),
			uint8(clamp(bits.OnesCount(uint(e.colors&0x55))-bits.OnesCount(uint(e.colors&0xaa)), 2) + 2 + 5*(clamp(e.game-pool.previous[side].game, 2)+2)),
		})
	}
}

// rankOf returns how many entrants who are due to play stand above e.
func (p *pool) rankOf(e *entrant) (rank int) {
	for _, other := range p.entrants {
		if other == e {
			break
		}
		rank += int(bit(other.round != p.rounds))
	}
	return rank
}
