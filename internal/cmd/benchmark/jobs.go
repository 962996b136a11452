package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A job is a shell command of ours, timed against a peer that does the same.
// Both find the games in games.pgn and beside it in CODEC.ccz and games.zst.
type job struct {
	name, codec string
	ours, peer  string
	peerName    string
	same        func(ours, peer []byte) bool // nil if the outputs are of different kinds
	byWall      bool
}

const (
	strong      = "--min-elo 2300"
	awkRatings  = `/^\[WhiteElo /{w=$2+0} /^\[BlackElo /{m=w>=2300 && $2+0>=2300; n+=m} `
	awkCount    = `zstd -dc games.zst | awk -F'"' '` + awkRatings + `END{print n+0}'`
	awkGames    = `zstd -dc games.zst | awk -F'"' '/^\[Event /{if(m)printf "%s",g; g=""; m=0} {g=g $0 "\n"} ` + awkRatings + `END{if(m)printf "%s",g}'`
	sicilian    = "rnbqkbnr/pp2pppp/3p4/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R"
	pgnExtract  = "pgn-extract --quiet -V -Tf" + sicilian + " games.pgn" // -V keeps it to the main line
	zstdDecode  = "zstd -dc games.zst"
	earlyTags   = "event,white,black,result,whiteelo,blackelo,timecontrol"
	turboDecode = "$CC -T1 -dc turbo.ccz"
	turboEncode = "$CC -T1 -qc --turbo games.pgn"
)

func jobs() []job {
	list := []job{
		{"Decompress", "turbo", turboDecode, zstdDecode, "`zstd -d`", bytes.Equal, false},
		{"Compress", "turbo", turboEncode, "zstd -9 --single-thread -c games.pgn", "`zstd -9`", nil, false},
		{"Decompress, two threads, wall time", "turbo", "$CC -T2 -dc turbo.ccz", turboDecode, "one thread", bytes.Equal, true},
		{"Compress, two threads, wall time", "turbo", "$CC -T2 -qc --turbo games.pgn", turboEncode, "one thread", bytes.Equal, true},
		{"`search --count " + strong + "`", "turbo", "$CC search -T1 --count " + strong + " turbo.ccz", awkCount, "`zstd -dc | awk`", bytes.Equal, false},
		{"`search " + strong + "`", "turbo", "$CC search -T1 " + strong + " turbo.ccz", awkGames, "`zstd -dc | awk`", bytes.Equal, false},
		{"`search --position`", "turbo", "$CC search -T1 --position " + sicilian + " turbo.ccz", pgnExtract, "`pgn-extract -Tf`", sameSites, false},
		{"`export`, JSON Lines", "turbo", "$CC export -T1 turbo.ccz", zstdDecode, "`zstd -d`", nil, false},
		{"`export`, Parquet", "turbo", "$CC export -T1 --format parquet turbo.ccz", zstdDecode, "`zstd -d`", nil, false},
		{"`search --position`", plain, "$CC search -T1 --position " + sicilian + " games.pgn", pgnExtract, "`pgn-extract -Tf`", sameSites, false},
	}
	for _, codec := range []string{"fast", "net"} {
		archive := " " + codec + ".ccz"
		decode := "$CC -T1 -dc" + archive
		list = append(list,
			job{"Decompress", codec, decode, zstdDecode, "`zstd -d`", bytes.Equal, false},
			job{"`search --count " + strong + "`", codec, "$CC search -T1 --count " + strong + archive, decode, "`-dc`", nil, false},
			job{"`export` of the early tags", codec, "$CC export -T1 --columns " + earlyTags + archive, decode, "`-dc`", nil, false},
			job{"`export`, JSON Lines", codec, "$CC export -T1" + archive, decode, "`-dc`", nil, false},
			job{"`-dc | head -1`", codec, decode + " | head -1", "$CC -T1 -dc " + codec + "-block.ccz", "one block", nil, false},
		)
	}
	return list
}

// plain stands in a job for no codec.
const plain = "pgn"

// sameSites reports whether two texts have the same Site tags, which in a Lichess
// dump name the games.
func sameSites(a, b []byte) bool {
	sites := func(text []byte) []string {
		return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return !strings.HasPrefix(line, "[Site ") })
	}
	return slices.Equal(sites(a), sites(b))
}

// A shell runs commands in a folder, with $CC for ccompress.
type shell struct {
	ctx          context.Context
	dir, program string
}

// run throws the output away if stdout is nil.
func (s shell) run(line string, stdout io.Writer) (timing, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(s.ctx, "sh", "-c", strings.ReplaceAll(line, "$CC", `"$CC"`))
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, append(os.Environ(), "CC="+s.program), stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return timing{}, fmt.Errorf("%s: %w: %s", line, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return timing{wall: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}

// measureJobs returns a table of the jobs of some codecs on one file.
func measureJobs(ctx context.Context, path, program string, codecs []string, runs int) (table, error) {
	dir, err := os.MkdirTemp("", "benchmark")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	s := shell{ctx, dir, program}
	if err := s.prepare(path, codecs); err != nil {
		return nil, err
	}
	t := table{{"Job", "Input", "Seconds", "Peer", "Its seconds", "Ratio"}}
	for _, j := range jobs() {
		if j.codec != plain && !slices.Contains(codecs, j.codec) {
			continue
		}
		log.Printf("%s: %s", j.codec, j.name)
		best, err := s.measure(j, runs)
		if err != nil {
			return nil, err
		}
		t = append(t, []string{j.name, j.codec, fmt.Sprintf("%.3f", best[0]), j.peerName, fmt.Sprintf("%.3f", best[1]), fmt.Sprintf("%.3f", best[0]/best[1])})
	}
	return t, nil
}

func (s shell) prepare(path string, codecs []string) error {
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(filepath.Join(s.dir, "games.pgn"), text, 0o666)
	}
	script := "zstd -q9 games.pgn -o games.zst"
	for _, codec := range codecs {
		script += fmt.Sprintf(" && $CC -q --codec %[1]s -o %[1]s.ccz games.pgn && head -c 4194304 games.pgn | $CC -q --codec %[1]s -o %[1]s-block.ccz", codec)
	}
	if err == nil {
		_, err = s.run(script, nil)
	}
	return err
}

// measure returns the best seconds of ours and of the peer, which take turns.
func (s shell) measure(j job, runs int) (best [2]float64, err error) {
	lines := [2]string{j.ours, j.peer}
	if j.same != nil {
		var outputs [2]bytes.Buffer
		for i, line := range lines {
			if _, err := s.run(line, &outputs[i]); err != nil {
				return best, err
			}
		}
		if !j.same(outputs[0].Bytes(), outputs[1].Bytes()) {
			return best, fmt.Errorf("%s and %s disagree", j.ours, j.peer)
		}
	}
	best = [2]float64{math.Inf(1), math.Inf(1)}
	for i := range 2 * runs {
		took, err := s.run(lines[i%2], nil)
		if err != nil {
			return best, err
		}
		seconds := took.cpu.Seconds()
		if j.byWall {
			seconds = took.wall.Seconds()
		}
		best[i%2] = min(best[i%2], seconds)
	}
	return best, nil
}
