package server

import (
	_ "embed"

	"eventsmith.dev/eventsmith/worker/view"
)

var (
	//go:embed try.html
	tryBody string
	//go:embed try.css
	tryStyle string
	//go:embed try.js
	tryScript string
)

// tryPage holds nothing of the model, so it needs no token. Its script asks for one.
func tryPage() []byte {
	return []byte(view.Head("Eventsmith", tryStyle, tryScript) + tryBody + "</body></html>\n")
}
