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

// sum is written out, as it runs for each entrant in each game.
func (s *weightSet) sum(f *[features]uint8) int32 {
	const n = featureValues
	return s[0][f[0]%n] + s[1][f[1]%n] + s[2][f[2]%n] + s[3][f[3]%n] + s[4][f[4]%n] + s[5][f[5]%n] +
		s[6][f[6]%n] + s[7][f[7]%n] + s[8][f[8]%n] + s[9][f[9]%n] + s[10][f[10]%n] + s[11][f[11]%n]
}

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
		p.logits = append(p.logits, set.sum(&p.features[i])>>weightUnit)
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
	if side == 1 {
		white.markOpponents(true)
		defer white.markOpponents(false)
	}
	rank := 0
	for _, e := range pool.entrants {
		waited := min(pool.rounds-e.round, 3)
		if e == white {
			waited = 4
		} else if pool.format == unpaired {
			waited = 1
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
			uint8(waited + 5*e.met),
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

// markOpponents sets or clears the met of those whom e has played.
func (e *entrant) markOpponents(set bool) {
	for i, opponent := range slices.Backward(e.opponents[:]) {
		if opponent != nil {
			opponent.met = min(i+1, 3) * int(bit(set))
		}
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
