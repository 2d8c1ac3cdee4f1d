enum ApplicationTestsPlaceholder {}
