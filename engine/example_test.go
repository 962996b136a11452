package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ccompress/ccompress/board"
	"github.com/ccompress/ccompress/engine"
)

func Example() {
	path, err := engine.Find("")
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	pool, err := engine.Open(ctx, path, 1, engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()

	e, err := pool.Acquire(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Release(e)

	pos := board.Start()
	moves := pos.LegalMoves(nil)
	scores := make([]engine.Score, len(moves))
	if err := e.Score(&pos, moves, 1, scores); err != nil {
		log.Fatal(err)
	}
	fmt.Println(pool.Identity().Name, "scores", moves, "as", scores)
}
