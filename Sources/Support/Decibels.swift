import Glibc

/// How much taller a waveform is drawn for sound that is so much louder. It has the square root of the samples.
package func waveformScale(ofDecibels decibels: Double) -> Double { pow(10, decibels / 40) }
