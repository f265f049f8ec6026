//go:build !cgo

package main

func thisEngine() (engine, error) { return engine{}, nil }
