package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/ccompress/ccompress"
	"github.com/ccompress/ccompress/internal/game"
)

// A blobRequest asks for one game or position to be encoded or decoded.
type blobRequest struct {
	Call     string
	Text     string      // PGN or a FEN
	Game     *pythonGame // in place of PGN
	Blob     []byte
	Clocks   bool
	Codec    ccompress.Codec
	Model    string
	Format   ccompress.PositionFormat
	Counters bool
}

// A pythonGame has the fields of a row of export, but its clocks are milliseconds.
type pythonGame struct {
	FEN    string   `json:"fen"`
	Moves  []string `json:"moves"`
	Result string   `json:"result"`
	Clocks []int64  `json:"clocks"` // negative for a gap
	PGN    string   `json:"pgn"`
}

type blobReply struct {
	Blob  []byte         `json:"blob,omitempty"`
	Text  string         `json:"text,omitempty"`
	Game  *pythonGame    `json:"game,omitempty"`
	Error *pythonMessage `json:"error,omitempty"`
}

// servePythonBlobs answers each line of JSON with another, until stdin ends.
func servePythonBlobs(in io.Reader, out io.Writer) int {
	requests, replies, models := json.NewDecoder(in), json.NewEncoder(out), modelCache{}
	for {
		var request blobRequest
		var reply blobReply
		err := requests.Decode(&request)
		if err == nil {
			reply, err = request.answer(models)
		} else if _, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok {
			return exitOK
		}
		if err != nil {
			reply = blobReply{Error: describeToPython(err)}
			if reply.Error.Kind == "other" {
				reply.Error.Kind = "bad argument"
			}
		}
		if replies.Encode(reply) != nil {
			return exitFailure
		}
	}
}

func (r blobRequest) answer(models modelCache) (reply blobReply, err error) {
	model, err := models.load(r.Model)
	if err != nil {
		return reply, err
	}
	options := []ccompress.Option{ccompress.WithCodec(cmp.Or(r.Codec, ccompress.Net)), ccompress.WithModel(model)}
	positionOptions := ccompress.PositionOptions{Format: r.Format, Counters: r.Counters}
	switch r.Call {
	case "encode_game":
		var g ccompress.Game
		if g, err = r.game(); err == nil {
			reply.Blob, err = ccompress.EncodeGame(g, options...)
		}
	case "decode_game":
		var g ccompress.Game
		g, err = ccompress.DecodeGame(r.Blob, options...)
		reply.Game = gameForPython(g)
	case "encode_position":
		reply.Blob, err = ccompress.EncodePosition(r.Text, positionOptions)
	case "decode_position":
		reply.Text, err = ccompress.DecodePosition(r.Blob, positionOptions)
	default:
		err = fmt.Errorf("unknown call %q", r.Call)
	}
	return reply, err
}

// game returns the game to encode.
func (r blobRequest) game() (ccompress.Game, error) {
	if r.Game == nil {
		return onlyGame(r.Text, r.Clocks)
	}
	g := ccompress.Game{FEN: r.Game.FEN, Moves: r.Game.Moves, Result: r.Game.Result}
	for i, milliseconds := range r.Game.Clocks {
		left := time.Duration(milliseconds) * time.Millisecond
		if left.Milliseconds() != milliseconds {
			return g, fmt.Errorf("ply %d: the clock is out of range", i+1)
		}
		g.Clocks = append(g.Clocks, max(left, ccompress.NoClock))
	}
	return g, nil
}

func onlyGame(text string, clocks bool) (only ccompress.Game, err error) {
	found := false
	for g, err := range game.StrictGames(strings.NewReader(text), blobParts(clocks)) {
		switch {
		case err != nil:
			return only, err
		case found:
			return only, errors.New("the text holds more than one game")
		case g.Err != nil:
			return only, g.Err
		}
		only, found = blobContent(g), true
	}
	if !found {
		return only, errors.New("the text holds no game")
	}
	return only, nil
}

func gameForPython(g ccompress.Game) *pythonGame {
	p := &pythonGame{FEN: g.FEN, Moves: g.Moves, Result: g.Result, PGN: game.MainLinePGN(g.FEN, g.Moves, g.Clocks, g.Result)}
	for _, left := range g.Clocks {
		if left == ccompress.NoClock {
			left = -time.Millisecond
		}
		p.Clocks = append(p.Clocks, left.Milliseconds())
	}
	return p
}
