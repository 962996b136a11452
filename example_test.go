package ccompress_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/ccompress/ccompress"
)

const twoGames = `[White "Player A"]
[Black "Player B"]

1. f3 e5 2. g4 Qh4# 0-1

[White "Player B"]
[Black "Player A"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
`

func Example() {
	var archive bytes.Buffer
	w, err := ccompress.NewWriter(&archive)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := io.WriteString(w, "1. f3 e5 2. g4 Qh4# 0-1\n"); err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := ccompress.NewReader(&archive)
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	if _, err := io.Copy(os.Stdout, r); err != nil {
		log.Fatal(err)
	}
	// Output: 1. f3 e5 2. g4 Qh4# 0-1
}

// archiveOf compresses text in memory.
func archiveOf(text string) *bytes.Reader {
	var archive bytes.Buffer
	w, err := ccompress.NewWriter(&archive, ccompress.WithCodec(ccompress.Fast))
	if err != nil {
		log.Fatal(err)
	}
	io.WriteString(w, text) // Close repeats any error
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	return bytes.NewReader(archive.Bytes())
}

func ExampleOpenArchive() {
	file := archiveOf(twoGames)
	archive, err := ccompress.OpenArchive(file, file.Size())
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()

	game, err := archive.Game(2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.Tag("White"), game.Moves, game.Result)
	// Output: Player B [e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#] 1-0
}

func ExampleArchive_Games() {
	file := archiveOf(twoGames)
	archive, err := ccompress.OpenArchive(file, file.Size())
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()

	for game, err := range archive.Games(1, archive.Len()) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("game %d: %d plies\n", game.Number, len(game.Moves))
	}
	// Output:
	// game 1: 4 plies
	// game 2: 7 plies
}

func ExampleWithContext() {
	ctx, cancel := context.WithCancel(context.Background())
	w, err := ccompress.NewWriter(io.Discard, ccompress.WithContext(ctx))
	if err != nil {
		log.Fatal(err)
	}
	cancel()
	_, err = io.Copy(w, strings.NewReader(twoGames))
	fmt.Println(err)
	// Output: context canceled
}

func ExampleWithMaxOutput() {
	r, err := ccompress.NewReader(archiveOf(twoGames), ccompress.WithMaxOutput(100))
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	_, err = io.ReadAll(r)
	fmt.Println(errors.Is(err, ccompress.ErrOutputLimit))
	// Output: true
}

func ExampleEncodeGame() {
	blob, err := ccompress.EncodeGame(ccompress.Game{
		Moves:  []string{"e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"},
		Result: "1-0",
	})
	if err != nil {
		log.Fatal(err)
	}
	game, err := ccompress.DecodeGame(blob)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.Moves, game.Result)
	// Output: [e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#] 1-0
}

func ExampleEncodePosition() {
	key, err := ccompress.EncodePosition("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1", ccompress.PositionOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fen, err := ccompress.DecodePosition(key, ccompress.PositionOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x: %s\n", key, fen)
	// Output: f6: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -
}

func ExampleSearch() {
	games := strings.NewReader(`[White "Player A"]
[TimeControl "180+2"]

1. e4 {[%clk 0:03:00]} c5 {[%clk 0:02:58]} *

[White "Player B"]
[TimeControl "900+10"]

1. d4 *
`)
	for record, err := range ccompress.Search(games, ccompress.Filter{Speeds: []string{"blitz"}}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(record.Number, record.Tag("White"), record.UCI, record.Clocks)
	}
	// Output: 1 Player A [e2e4 c7c5] [3m0s 2m58s]
}
