package worker

// Model is a model folder, single or fused, and how to run it.
type Model struct {
	Dir string
	// Device and Precision are as in settings.Training.
	Device, Precision string
	// Threads is how many to use; 0 means all.
	Threads int
}
