// Goldencover checks that decoding the golden files takes every branch of the
// code that decoding runs. .ci/run calls it in the module's root:
//
//	go run ./internal/cmd/goldencover [-w] PROFILE EXCEPTIONS
//
// PROFILE holds the exact counts of a run of the decode tests, built with the
// purego tag. It fails if a branch is missed that EXCEPTIONS does not list, or
// if that file lists one that is not missed. With -w it first brings the file up
// to date, but for the reasons. docs/releasing.md has the rules.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("goldencover: ")
	write := flag.Bool("w", false, "bring the file of exceptions up to date")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: goldencover [-w] PROFILE EXCEPTIONS")
	}
	if err := run(flag.Arg(0), flag.Arg(1), *write); err != nil {
		log.Fatal(err)
	}
}

func run(profileName, listName string, write bool) error {
	profile, err := os.ReadFile(profileName)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(listName)
	if err != nil {
		return err
	}
	files, err := loadSource(string(profile))
	if err != nil {
		return err
	}
	branches, list := findBranches(files), parseExceptions(string(text))
	if write {
		list = list.renewed(list.apply(branches))
		if err := os.WriteFile(listName, []byte(list.String()), 0o666); err != nil {
			return err
		}
	}
	r := list.apply(branches)
	fmt.Print(r)
	if !r.passes() {
		return fmt.Errorf("add a golden file that takes each missed branch, or give its reason in %s", listName)
	}
	return nil
}
