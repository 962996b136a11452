package engine

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ccompress/ccompress/internal/fakeengine"
)

func TestFind(t *testing.T) {
	named, inVariable, usual := fake(t, fakeengine.Normal), fake(t, fakeengine.Normal), fake(t, fakeengine.Normal)
	onPath := filepath.Join(t.TempDir(), "stockfish"+filepath.Ext(named))
	if err := os.Rename(fake(t, fakeengine.Normal), onPath); err != nil {
		t.Fatal(err)
	}
	t.Setenv(pathVariable, inVariable)
	t.Setenv("PATH", filepath.Dir(onPath))
	t.Chdir(filepath.Dir(named))
	defer func(places []string) { usualPlaces = places }(usualPlaces)
	usualPlaces = []string{filepath.Join(t.TempDir(), "absent"), usual}

	expect := func(path, want string) {
		t.Helper()
		if got, err := Find(path); got != want || err != nil {
			t.Errorf("Find(%q) = %q, %v; want %q", path, got, err, want)
		}
	}
	expect(named, named)
	expect(filepath.Base(named), named)
	expect("stockfish", onPath)
	expect("", inVariable)

	t.Setenv(pathVariable, "absent")
	for path, want := range map[string]string{"": `$CCOMPRESS_ENGINE "absent"`, t.TempDir(): "cannot be run"} {
		_, err := Find(path)
		wantError(t, err, want)
		if errors.Is(err, ErrNotFound) {
			t.Errorf("Find(%q) takes a named engine for none", path)
		}
	}

	t.Setenv(pathVariable, "")
	expect("", onPath)
	t.Setenv("PATH", "")
	expect("", usual)

	usualPlaces = nil
	_, err := Find("")
	wantError(t, err, "install Stockfish")
	if !errors.Is(err, ErrNotFound) {
		t.Errorf("error is %v, want ErrNotFound", err)
	}
}
