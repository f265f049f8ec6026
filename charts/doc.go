// Package charts holds the Helm chart, and tests of the objects that it makes.
package charts
