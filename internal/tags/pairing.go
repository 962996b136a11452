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

// yardsticks returns whom a candidate should resemble (White, or else the last
// board), and the lower placed player of the last board.
func (p *pool) yardsticks(side int, white *entrant) (peer, low seating) {
	peer, low = p.previous[0], p.previous[1]
	if peer.score < low.score || peer.score == low.score && peer.rating < low.rating {
		peer, low = low, peer
	}
	switch {
	case side == 1:
		peer = white.seating()
	case p.played == 0:
		peer.score = p.entrants[0].score
	default:
		peer.score = low.score
	}
	return peer, low
}

// describe computes the features of each entrant.
func (p *pairing) describe(pool *pool, side int, white *entrant) {
	const unranked = featureValues - 1
	peer, low := pool.yardsticks(side, white)
	lowRank, firstBoard := pool.rankOf(low.entrant), int(bit(pool.played == 0))
	p.features = p.features[:0]
	rank := 0
	for _, e := range pool.entrants {
		waited := min(pool.rounds-e.round, 3)
		if e == white {
			waited = 4
		} else if pool.format == unpaired {
			waited = 1
		}
		met := 0
		if side == 1 {
			met = min(slices.Index(white.opponents[:], e)+1, 3)
		}
		place, lowPlace := unranked, unranked
		if waited != 0 && e != white {
			place, lowPlace = scale(rank), signedScale(rank-lowRank)
			rank++
		}
		away := pool.games - e.game
		balance := bits.OnesCount(uint(e.colors&0x55)) - bits.OnesCount(uint(e.colors&0xaa))
		p.features = append(p.features, [features]uint8{
			// A Swiss round goes down the standings, each half of a score
			// group against the other.
			uint8(place),
			uint8(lowPlace),
			uint8(clamp(e.score-peer.score, 7) + 7 + 16*firstBoard),
			uint8(signedScale((e.rating - peer.rating) / 4)),
			uint8(signedScale((e.rating - low.rating) / 2)),
			// Each plays once a round, against someone new, in the other color.
			uint8(waited + 5*met),
			uint8(e.colors&15 + 16*(white.colors&1)),
			// Teammates come one after another.
			uint8(signedScale(e.game - pool.previous[1-side].game)),
			uint8(5*(clamp(e.game-pool.previous[side].game, 2)+2) + clamp(balance, 2) + 2),
			// Online, those who have just played, or who play much, play again.
			uint8(min(2*scale(away/16), 15) + scale(min(away, 16))),
			uint8(signedScale(e.game - peer.game)),
			uint8(scale(e.games) + 16*min(e.streak, 1)),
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
