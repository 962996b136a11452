package tags

import (
	"github.com/ccompress/ccompress/internal/codec/mix"
)

// A player is a name that the block has shown.
type player struct {
	name       *value
	appearance int      // the latest, in roster.appearances
	latest     *entrant // where that was
	entrants   map[*pool]*entrant
}

var nobody = &player{name: absent}

// An entrant is a player in one event. Ratings are kept here, as a server has
// one for each speed.
type entrant struct {
	*player
	pool   *pool
	seated bool // in pool.entrants

	games      int
	game       int // the latest, by the pool's count
	round      int // the same for rounds
	score      int // in half points
	colors     int // two bits a game, the latest lowest
	opponents  [12]*entrant
	lastPoints int
	form       int // recent results beyond what the ratings expected
	streak     int // of games against opponents[0]
	met        int // while Black is chosen: 1 to 3 by how long ago White played them, or 0

	standing
	timeControl *value
}

// A roster holds the players of a block.
type roster struct {
	players     map[string]*player
	appearances []*player
	pools       map[uint64]*pool
	pool        *pool
	pairing     pairing

	// The current game.
	seats     [2]*entrant
	vacant    [2]entrant // take the seats that have no tag
	entered   bool       // pool is this game's
	sameBoard bool       // the Round tag repeats
	routes    uint64     // three bits a player
}

// The routes by which a player is named.
const (
	routePool    = iota // one of the event's entrants
	routeNew            // spelled out
	routeRematch        // White's last opponent
	routeRecent         // by how long ago they last appeared
	routeAbsent
	routes
)

func (r *roster) init(w *weights) {
	r.players, r.pools, r.pool = map[string]*player{}, map[uint64]*pool{}, &pool{}
	r.pairing.weights = w
}

// sitDown starts a game.
func (r *roster) sitDown() {
	for side := range r.seats {
		r.vacant[side] = entrant{player: nobody}
		r.seats[side] = &r.vacant[side]
	}
	r.entered, r.sameBoard = false, false
}

// enterPool turns to the pool of the game's event and round.
func (p *headPass) enterPool() {
	if p.entered {
		return
	}
	p.entered = true
	if p.pool = p.pools[p.event.hash]; p.pool == nil {
		p.pool = &pool{}
		p.pools[p.event.hash] = p.pool
	}
	p.pool.startGame(p.round.text, p.sameBoard, !p.cheap)
}

func (p *headPass) codePlayer(f *field, want *Tag) *value {
	p.enterPool()
	var known *player
	if want != nil {
		known = p.players[string(want.Value)]
	}
	white := p.seats[0]
	switch p.codeRoute(f.side, want, known) {
	case routePool:
		known = p.pairing.code(p.c, p.pool, f.side, white, known.entrant(p.pool))
	case routeNew:
		name := newValue(p.spell(textOf(want), MaxValue, subject{person: true}))
		known = &player{name: name}
		p.players[name.text] = known
	case routeRematch:
		if white.lastOpponent() != nil {
			known = white.lastOpponent().player
		}
	case routeRecent:
		known = p.codeRecent(f.side, known)
	default:
		return absent
	}
	if known == nil {
		return p.fail()
	}
	elsewhere := known.latest
	p.seats[f.side] = known.enter(p.pool)
	p.weighElsewhere(f.side, elsewhere)
	known.appearance = len(p.appearances)
	p.appearances = append(p.appearances, known)
	return known.name
}

func (p *headPass) codeRoute(side int, want *Tag, known *player) int {
	white, route := p.seats[0], routeRecent
	rival := white.lastOpponent()
	switch {
	case want == nil:
		route = routeAbsent
	case known == nil:
		route = routeNew
	case rival != nil && rival.player == known:
		route = routeRematch
	case !p.cheap && known.entrant(p.pool) != nil && known.entrant(p.pool).seated:
		route = routePool
	}
	pool := p.pool
	seat := uint64(side) | bit(rival != nil)<<1
	if side == 1 {
		seat |= p.routes & 7 << 2
	}
	stage := mix.Hash(seat, uint64(pool.format), uint64(min(pool.rounds, 3)))
	route = p.mix.Choice(p.c, kindRoute, route, routes,
		stage+p.routes>>3&7,
		mix.Hash(seat, p.routes&0x3ffff),
		mix.Hash(stage, uint64(scale(pool.due())), uint64(p.news)),
		mix.Hash(stage, bitLength(len(pool.entrants)), bitLength(len(p.players))),
		mix.Hash(seat, p.event.hash, uint64(pool.rounds)),
		mix.Hash(seat, uint64(scale(white.streak)), uint64(scale(pool.games-white.game)), uint64(white.colors&3)),
		mix.Hash(seat, uint64(scale(pool.games-white.game)), bit(rival != nil && rival.lastOpponent() == white)))
	p.routes = p.routes<<3 | uint64(route)
	return route
}

func (p *headPass) codeRecent(side int, known *player) *player {
	distance := uint64(0)
	if known != nil {
		distance = uint64(len(p.appearances) - 1 - known.appearance)
	}
	distance = p.mix.Uint(p.c, kindDistance, distance,
		mix.Hash(uint64(side), bitLength(len(p.pool.entrants)), bit(p.pool.format == unpaired)),
		mix.Hash(uint64(side), p.routes&7),
		bitLength(len(p.appearances)))
	if distance >= uint64(len(p.appearances)) {
		return nil
	}
	return p.appearances[len(p.appearances)-1-int(distance)]
}

// entrant returns the player's entry in a pool, or nil.
func (p *player) entrant(pool *pool) *entrant {
	switch {
	case p == nil || p.latest == nil:
		return nil
	case p.latest.pool == pool:
		return p.latest
	}
	return p.entrants[pool]
}

// enter returns the player's entry in a pool, which a first visit makes from
// their latest one.
func (p *player) enter(in *pool) *entrant {
	e := p.entrant(in)
	if e == nil {
		e = &entrant{player: p, pool: in, game: in.games}
		if p.latest != nil {
			e.standing, e.opponents[0] = p.latest.standing, p.latest.opponents[0]
		}
	}
	if p.latest != nil && p.latest != e {
		if p.entrants == nil {
			p.entrants = map[*pool]*entrant{}
		}
		p.entrants[p.latest.pool] = p.latest
	}
	p.latest = e
	in.seat(e)
	return e
}

func (e *entrant) lastOpponent() *entrant { return e.opponents[0] }

// standUp records the game in its players' entries.
func (p *headPass) standUp() {
	white, black := p.seats[0], p.seats[1]
	if white.player == nobody || black.player == nobody {
		return
	}
	pool := p.pool
	pool.endGame(white, black)
	for side, e := range p.seats {
		opponent := p.seats[1-side]
		if e.streak++; e.lastOpponent() != opponent {
			e.streak = 0
			copy(e.opponents[1:], e.opponents[:])
			e.opponents[0] = opponent
		}
		if e.games == 0 || e.round != pool.rounds {
			pool.played++
		}
		e.games, e.game, e.round = e.games+1, pool.games, pool.rounds
		e.lastPoints = p.outcome.points(side)
		e.score += e.lastPoints
		e.form += p.surprise(side)>>9 - e.form/8
		e.colors = (e.colors<<2 | 1<<side) & 0xff
	}
}
