package eventsmith_test

import (
	"context"
	"fmt"

	"eventsmith.dev/eventsmith"
)

func Example() {
	ctx := context.Background()
	model, err := eventsmith.Load(ctx, "out/demo/models/odee", eventsmith.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer model.Close()

	doc, err := model.Extract(ctx, "The resident visited Varstead Library on Monday.", eventsmith.MinConfidence(0.5))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, e := range doc.Events {
		fmt.Printf("%s (%.2f)\n", e.Type, e.Confidence)
		for _, a := range e.Arguments {
			fmt.Printf("  %s: %s, at %d-%d\n", a.Role, a.Text, a.Start, a.End)
		}
	}
}
