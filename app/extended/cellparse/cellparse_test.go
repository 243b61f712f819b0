package cellparse_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
)

// numberCases maps a text to its expected value. An ambiguous text has the value for Point, then that for Comma.
var numberCases = map[string]string{
	"12": "12", "-3.5": "-3.5", "13,75": "13.75", ",5": "0.5", "0,375": "0.375", "1234.567": "1234.567", "+4": "4", "5.": "5", "１２": "12",
	"1,375": "1375 1.375", "1.375": "1.375 1375", "$1,200": "1200 1.2", "1.3750": "1.375", "0.30000000000000004": "0.3",
	"1,234.5": "1234.5", "1.234,5": "1234.5", "1 234,5": "1234.5", "1\u202f234": "1234", "1'234.50": "1234.5", "1,23,456": "123456", "1.234.567": "1234567",
	"(12.50)": "-12.5", "12-": "-12", "−7": "-7", "-$3.20": "-3.2", "$-3.20": "-3.2", "12,- €": "12", "R$ 9,90": "9.9", "USD 3": "3", "Rs.50": "50", "$.50": "0.5",
	"S/. 4.20": "4.2", "300円": "300", "5 kg": "5", "1.5E+3": "1500", "1,89E+06": "1890000",
	"": "", "abc": "", "1,2,3": "", "12 34": "", "1/2": "", "10-12": "", "5k": "", "50¢": "", "--4": "", "about 5": "", "2026-04-03": "", "1e99": "", "3 x 4": "", "1e": "",
	"1-Feb": "", "1 Feb": "", "6-pack": "", "2 set": "2",
}

func TestParseNumber(t *testing.T) {
	for text, expected := range numberCases {
		point, err := cellparse.ParseNumber(text, cellparse.Point)
		if expected == "" {
			require.Error(t, err, text)
			continue
		}
		require.NoError(t, err, text)
		actual := point.Value.String()
		if comma, _ := cellparse.ParseNumber(text, cellparse.Comma); point.Ambiguous {
			actual += " " + comma.Value.String()
		}
		assert.Equal(t, expected, actual, text)
	}
}

func FuzzParseNumber(f *testing.F) {
	for text := range numberCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		point, pointErr := cellparse.ParseNumber(text, cellparse.Point)
		comma, commaErr := cellparse.ParseNumber(text, cellparse.Comma)
		if pointErr != nil || commaErr != nil {
			return
		}
		require.Equal(t, point.Value != comma.Value, point.Ambiguous, "the assumed format changes the value only if Ambiguous is set")
		reparsed, err := cellparse.ParseNumber(point.Value.String(), cellparse.Point)
		require.NoError(t, err)
		require.Equal(t, point.Value, reparsed.Value)
		commaReading, err := cellparse.ParseNumber(strings.Replace(point.Value.String(), ".", ",", 1), cellparse.Comma)
		require.NoError(t, err)
		require.Equal(t, point.Value, commaReading.Value)
	})
}

var dateCases = map[string]string{
	"2026-04-03": "2026-04-03", "2026/4/3": "2026-04-03", "20260403": "2026-04-03", "2026年4月3日(金)": "2026-04-03", "46115": "2026-04-03", "46115.75": "2026-04-03 18:00:00",
	"03/04/2026": "2026-04-03 2026-03-04", "3.4.26": "2026-04-03 2026-03-04", "04/04/2026": "2026-04-04", "25-12-99": "1999-12-25", "12/25/2026 12:05 AM": "2026-12-25 00:05:00",
	"3-Apr-26": "2026-04-03", "Friday, April 3rd, 2026": "2026-04-03", "3 de abril de 2026": "2026-04-03", "mar. 7 avr. 2026": "2026-04-07", "3. März 2026": "2026-03-03",
	"13/4/2026 3:07:09 p. m.": "2026-04-13 15:07:09", "2026-04-03T09:30:00.509Z": "2026-04-03 09:30:00 UTC", "2026-04-03 09:30:00 -0330": "2026-04-03 13:00:00 UTC",
	"18/5/2026 9:10 p. m.": "2026-05-18 21:10:00", "18/5/2026 9:10\u202fp.\u00a0m.": "2026-05-18 21:10:00",
	"Fri Apr 3 10:00:00 2026": "2026-04-03 10:00:00", "1775210400": "2026-04-03 10:00:00 UTC", "2026-04-03 09:30:00 +0200": "2026-04-03 07:30:00 UTC",
	"": "", "2026-02-30": "", "13/13/2026": "", "April 2026": "", "3/4": "", "2026-04-03 25:00": "", "2026-04-03 10:00 CST": "", "1899-12-30": "", "2026": "", "soon": "",
}

func TestParseDate(t *testing.T) {
	for text, expected := range dateCases {
		dmy, err := cellparse.ParseDate(text, cellparse.DMY, false)
		if expected == "" {
			require.Error(t, err, text)
			continue
		}
		require.NoError(t, err, text)
		actual := dmy.At.String()
		if mdy, _ := cellparse.ParseDate(text, cellparse.MDY, false); dmy.Ambiguous {
			actual += " " + mdy.At.String()
		}
		if dmy.UTC {
			actual += " UTC"
		}
		assert.Equal(t, expected, actual, text)
	}
}

func TestParseDateKeepsTheDayAsWritten(t *testing.T) {
	for _, text := range []string{"2026-04-03 23:30:00 -0600", "2026-04-03 00:30:00 +0900", "46115.75", "1775210400"} {
		date, err := cellparse.ParseDate(text, cellparse.DMY, false)
		require.NoError(t, err)
		assert.Equal(t, "2026-04-03", date.Day.String(), text)
	}
}

func TestParseTimeOfDay(t *testing.T) {
	for text, expected := range map[string]domain.LocalDateTime{"9:10 p. m.": 76200, "12:00:05 AM": 5, "0.75": 64800, "46115.5": 43200, "10:00 +02:00": 28800} {
		actual, _, err := cellparse.ParseTimeOfDay(text)
		require.NoError(t, err, text)
		assert.Equal(t, expected, actual, text)
	}
	_, _, err := cellparse.ParseTimeOfDay("25:00")
	require.ErrorContains(t, err, "not a time of day")
}

func FuzzParseDate(f *testing.F) {
	for text := range dateCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		dmy, dmyErr := cellparse.ParseDate(text, cellparse.DMY, false)
		mdy, mdyErr := cellparse.ParseDate(text, cellparse.MDY, false)
		if dmyErr != nil || mdyErr != nil {
			return
		}
		require.Equal(t, dmy.At != mdy.At, dmy.Ambiguous, "the assumed format changes the value only if Ambiguous is set")
		iso, err := domain.ParseTimeInput(dmy.At.String())
		require.NoError(t, err)
		reparsed, err := cellparse.ParseDate(dmy.At.String(), cellparse.MDY, false)
		require.NoError(t, err)
		require.Equal(t, iso.At, reparsed.At)
	})
}
