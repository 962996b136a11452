package engine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotFound is returned by [Find] when no engine was named and Stockfish is
// not installed.
var ErrNotFound = errors.New("no chess engine found")

const pathVariable = "CCOMPRESS_ENGINE"

// usualPlaces are where package managers put Stockfish. They are often missing
// from PATH, for root and for scheduled jobs.
var usualPlaces = []string{
	"/usr/games/stockfish",
	"/usr/local/games/stockfish",
	"/usr/bin/stockfish",
	"/usr/local/bin/stockfish",
	"/opt/homebrew/bin/stockfish",
	"/opt/local/bin/stockfish",
	"/home/linuxbrew/.linuxbrew/bin/stockfish",
	"/snap/bin/stockfish",
}

// Find returns the absolute path of the engine to run: path if it is not
// empty, else $CCOMPRESS_ENGINE, else stockfish on PATH or in the usual places.
// An engine that was named but cannot be run is an error, and is never replaced
// by another.
func Find(path string) (string, error) {
	if path != "" {
		return findNamed(path, "engine")
	}
	if path := os.Getenv(pathVariable); path != "" {
		return findNamed(path, "$"+pathVariable)
	}
	for _, place := range append([]string{"stockfish"}, usualPlaces...) {
		if found, err := exec.LookPath(place); err == nil {
			return filepath.Abs(found)
		}
	}
	return "", fmt.Errorf("%w: install Stockfish (%s), or set %s to the path of a UCI engine",
		ErrNotFound, installHint(), pathVariable)
}

func findNamed(path, source string) (string, error) {
	found, err := exec.LookPath(path)
	if err != nil && filepath.Base(path) == path {
		// A bare name that is not on PATH may be a file in this directory.
		found, err = exec.LookPath("." + string(filepath.Separator) + path)
	}
	if err != nil {
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err) // the wrappers only repeat the path
		}
		return "", fmt.Errorf("%s %q cannot be run: %w; name a UCI engine, or install Stockfish (%s)",
			source, path, err, installHint())
	}
	return filepath.Abs(found)
}

func installHint() string {
	switch runtime.GOOS {
	case "linux":
		return "sudo apt install stockfish"
	case "darwin":
		return "brew install stockfish"
	default:
		return "from https://stockfishchess.org/download/"
	}
}
