package report

import "testing"

func TestInt8IsCheapOnlyWhereDevShowsIt(t *testing.T) {
	for measured, want := range map[*Int8]bool{nil: false, {}: false, {Full: 80, Int8: 79.5}: false, {Full: 80, Int8: 79.6}: true} {
		if got := measured.Cheap(); got != want {
			t.Errorf("%+v: Cheap = %v", measured, got)
		}
	}
}
