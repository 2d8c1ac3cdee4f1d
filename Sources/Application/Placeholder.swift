enum ApplicationPlaceholder {}
