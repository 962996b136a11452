package tags

import "slices"

// A pool holds the entrants of one event.
type pool struct {
	entrants []*entrant // by their standing when the round began
	format   format
	teams    bool
	round    string
	rounds   int
	games    int
	played   int // entrants who have played in this round

	previous [2]seating // the last game's players as they sat down
}

// A format is how a game's Round tag looks.
type format uint8

const (
	unpaired format = iota
	byRound
	byBoard
	matchStart // the first game of two teams
	inMatch
	formats
)

// maxPool bounds the time of choosing an entrant.
const maxPool = 640

func (p *pool) due() int { return max(len(p.entrants)-p.played, 0) }

func (p *pool) startGame(round string, sameBoard, ranked bool) {
	switch {
	case round == "" || !isDigit(round[0]):
		p.format = unpaired
	case major(round) == round:
		p.format = byRound
	case sameBoard:
		p.format, p.teams = inMatch, true
	case p.teams:
		p.format = matchStart
	default:
		p.format = byBoard
	}
	if major(round) == p.round {
		return
	}
	p.round, p.rounds, p.played = major(round), p.rounds+1, 0
	if ranked {
		slices.SortStableFunc(p.entrants, func(a, b *entrant) int {
			if a.score != b.score {
				return b.score - a.score
			}
			return b.rating - a.rating
		})
	}
}

// seat adds an entrant. A full pool drops whoever has been away longest.
func (p *pool) seat(e *entrant) {
	if e.seated {
		return
	}
	if e.seated = true; len(p.entrants) < maxPool {
		p.entrants = append(p.entrants, e)
		return
	}
	oldest := 0
	for i, other := range p.entrants {
		if other.game < p.entrants[oldest].game {
			oldest = i
		}
	}
	p.entrants[oldest].seated, p.entrants[oldest] = false, e
}

func (p *pool) endGame(white, black *entrant) {
	p.games++
	p.previous = [2]seating{white.seating(), black.seating()}
}

// A seating is an entrant as they sat down to a game.
type seating struct {
	entrant             *entrant
	score, rating, game int
}

func (e *entrant) seating() seating { return seating{e, e.score, e.rating, e.game} }
