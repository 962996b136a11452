//go:build !linux

package main

func tuneScheduler() {}
