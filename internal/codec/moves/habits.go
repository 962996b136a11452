package moves

import (
	"slices"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/coder"
	"github.com/ccompress/ccompress/internal/codec/features"
	"github.com/ccompress/ccompress/internal/codec/policy"
	"github.com/ccompress/ccompress/rank"
)

// habits remembers a block's main lines as trees of moves: one of all games,
// and one of each player's openings with each color.
//
// Games pass through a node of the common tree one at a time, in their order in
// the block. Each thus sees exactly the earlier games, though they are coded
// at once, and waits for none whose moves have parted from its own.
type habits struct {
	nodes []node
	roots map[root]int32
}

type root struct {
	start, player uint64
	side          board.Color
}

// A node is a line's last move. Where a game ends, it has NoMove as a child.
type node struct {
	move           board.Move
	left           uint16 // how many games have gone on from here, modulo 2^16
	arrived        uint32
	child, sibling int32 // 0 for none
}

// How many plies the trees hold of a game.
const (
	commonPlies = 1000
	playerPlies = 30
)

func (h *habits) add(n node) int32 {
	h.nodes = append(h.nodes, n)
	return int32(len(h.nodes) - 1)
}

func (h *habits) root(r root) int32 {
	if h.roots[r] == 0 {
		h.roots[r] = h.add(node{})
	}
	return h.roots[r]
}

// follow counts one more game going from a node by a move, and returns where.
func (h *habits) follow(from int32, m board.Move) int32 {
	to := h.nodes[from].child
	for to != 0 && h.nodes[to].move != m {
		to = h.nodes[to].sibling
	}
	if to == 0 {
		to = h.add(node{move: m, sibling: h.nodes[from].child})
		h.nodes[from].child = to
	}
	h.nodes[to].arrived++
	return to
}

// enter puts a game at the roots. Games enter in order, with the lock held.
func (h *habits) enter(g *Game, t *turns) *memory {
	if h.roots == nil {
		h.nodes, h.roots = make([]node, 1), map[root]int32{}
	}
	start := g.Start.Hash()
	m := &memory{habits: h, turns: t, common: h.root(root{start: start})}
	h.nodes[m.common].arrived++
	for side, name := range g.Names {
		if name != 0 {
			m.own[side] = h.root(root{start, name, board.Color(side)})
		}
	}
	m.ticket = uint16(h.nodes[m.common].arrived - 1)
	return m
}

// A memory is one game's way through the trees.
type memory struct {
	*habits
	turns  *turns
	common int32    // 0 once past the tree's end
	own    [2]int32 // likewise, by color
	ticket uint16   // this game's turn at the common node
	ply    int

	// What earlier games did here: all of them, and then the mover's.
	tallies [2][]policy.Tally
	ended   bool
	// shared is what the moves so far would have cost had no earlier game
	// played them. The more, the surer that this game repeats one.
	shared int
}

// recall waits for the game's turn, and tallies the legal moves.
func (m *memory) recall(moves []board.Move, mover board.Color) error {
	m.tallies[0], m.tallies[1], m.ended = m.tallies[0][:0], m.tallies[1][:0], false
	if m.common == 0 {
		return nil
	}
	m.turns.Lock()
	defer m.turns.Unlock()
	if err := m.turns.await(func() bool { return m.nodes[m.common].left == m.ticket }); err != nil {
		return err
	}
	for level, at := range [2]int32{m.common, m.own[mover]} {
		for child := m.nodes[at].child; child != 0; child = m.nodes[child].sibling {
			n := &m.nodes[child]
			m.ended = m.ended || n.move == board.NoMove
			if i := slices.Index(moves, n.move); i >= 0 {
				m.tallies[level] = append(m.tallies[level], policy.Tally{Move: i, Count: n.arrived})
			}
		}
	}
	return nil
}

// advance records a move, or NoMove for the end, and lets the next game in.
func (m *memory) advance(move board.Move) {
	if m.common == 0 {
		return
	}
	m.turns.Lock()
	defer m.turns.Unlock()
	m.nodes[m.common].left++
	m.turns.changed.Broadcast()
	m.common = m.follow(m.common, move)
	m.ticket = uint16(m.nodes[m.common].arrived - 1)
	for side, at := range m.own {
		if at != 0 {
			m.own[side] = m.follow(at, move)
		}
	}
	switch m.ply++; m.ply {
	case playerPlies:
		m.own = [2]int32{}
	case commonPlies:
		m.common = 0
	}
}

// A trust learns how much weight to give to tallies, from how they have fared
// against the ranker.
type trust struct {
	learned [2][4][8]int32 // by tree, by games seen and by what is shared; a logit, times 16
	blended [2]blending
}

// A blending is what trust needs to learn from once the move is known.
type blending struct {
	learned *int32
	share   coder.Prob
	before  []uint32
	total   uint32
}

// firstTrust is, for each tree, the logit of its share after one game.
var firstTrust = [2]int{-2 << 8, -1 << 8}

// blend shifts the ranking's weight towards the moves that were played before.
func (t *trust) blend(r *rank.Ranking, m *memory) {
	shared := features.Bucket(m.shared>>8, 8, 14, 20, 28, 40, 60, 90)
	for tree, tallies := range m.tallies {
		if len(tallies) == 0 {
			continue
		}
		b, seen := &t.blended[tree], policy.Sum(tallies)
		b.learned = &t.learned[tree][features.Bucket(int(seen), 2, 5, 30)][shared]
		b.share = coder.Squash(min(firstTrust[tree]+coder.Log2(seen)*3/4+30*shared*shared+int(*b.learned>>4), 9<<8))
		b.before, b.total = append(b.before[:0], r.Weights...), r.Total
		r.Total = policy.Blend(r.Weights, r.Total, tallies, b.share)
	}
}

// learn moves each share towards the part that its tallies had in predicting
// the move.
func (t *trust) learn(m *memory, played int) {
	for tree, tallies := range m.tallies {
		if len(tallies) == 0 {
			continue
		}
		b := &t.blended[tree]
		if tree == 0 {
			m.shared += coder.Log2(uint64(b.total)) - coder.Log2(uint64(b.before[played]))
		}
		var count uint64
		if i := slices.IndexFunc(tallies, func(t policy.Tally) bool { return t.Move == played }); i >= 0 {
			count = uint64(tallies[i].Count)
		}
		byTallies := uint64(b.share) * (count << 24 / policy.Sum(tallies))
		byRanker := (1<<16 - uint64(b.share)) * (uint64(b.before[played]) << 24 / uint64(b.total))
		part := byTallies << 16 / (byTallies + byRanker + 1)
		*b.learned = min(max(*b.learned+(int32(part)-int32(b.share))>>5, -1<<15), 1<<15)
	}
}
