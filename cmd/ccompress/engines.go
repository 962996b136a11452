package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/files/enginestore"
)

// newEngines returns the engines at paths, with the kept copies to fall back on.
func newEngines(paths []string, processes int) *archive.Engines {
	engines := archive.NewEngines(paths, processes)
	engines.Kept = keptEngine
	return engines
}

func keptEngine(name string, fingerprint uint64) string {
	store, err := enginestore.Default()
	if err != nil {
		return ""
	}
	return store.Find(name, fingerprint)
}

// engineFiles returns the programs that a run may start: the named ones, the
// usual one and the kept copies.
func engineFiles(names ...string) (paths []string) {
	for _, name := range append(slices.Clip(names), "") {
		if path, err := engine.Find(name); err == nil {
			paths = append(paths, path)
		}
	}
	if store, err := enginestore.Default(); err == nil {
		paths = append(paths, store.Copies()...)
	}
	return paths
}

// startEngine tells the user what the archive will need, unless --codec has
// asked for that. The reason is auto's, or "".
func (s *settings) startEngine(ctx context.Context, name, reason string) (err error) {
	first := s.pool == nil
	if s.pool, err = s.options.Engines.Open(ctx); err != nil {
		return fatalError{withHint(err, "--codec net needs no engine")}
	}
	s.verifiers.Path = s.pool.Path()
	const needs = "the archive needs that release to open (--codec net needs none)"
	if engine := s.pool.Identity().Name; reason != "" {
		s.con.notef("%s: using the engine codec with %s, as %s; %s", displayName(name), engine, reason, needs)
	} else if first && *s.codec == autoCodec {
		s.con.notef("using the engine codec with %s; %s", engine, needs)
	}
	if first && !s.noKeepEngine {
		s.keepEngine(ctx)
	}
	return nil
}

// keepEngine only warns if it fails: the archive is intact without a copy.
func (s *settings) keepEngine(ctx context.Context) {
	var (
		kept  string
		isNew bool
		name  = s.pool.Identity().Name
	)
	store, err := enginestore.Default()
	if err == nil {
		kept, isNew, err = store.Keep(ctx, s.pool.Path(), s.pool.Identity())
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.warnOfEngine(fmt.Sprintf("kept no copy of %s, so hold on to that release yourself: %v", name, err))
	case enginestore.IsScript(kept):
		s.warnOfEngine(fmt.Sprintf("kept a copy of %s, but it is a script: hold on to the program that it runs yourself (the copy is %s)", name, kept))
	case isNew:
		s.con.notef("kept a copy of %s, to open its archives after an upgrade: %s", name, kept)
	}
}

// warnIfClockDependent is for after an engine has written an archive.
func (s *settings) warnIfClockDependent() {
	if s.pool.ClockDependent() && s.isFirstMention("clock") {
		s.warnOfEngine(fmt.Sprintf("at this depth, a slow search can change the scores of %s: the archive was verified, but a very busy machine may need a second try to decode it", s.pool.Identity().Name))
	}
}

// warnOfEngine speaks even under -q if the archive is to be the only copy of the games.
func (s *settings) warnOfEngine(warning string) {
	if s.removesInput {
		s.con.println("ccompress: warning: " + warning)
	} else {
		s.con.warnf("warning: %s", warning)
	}
}
