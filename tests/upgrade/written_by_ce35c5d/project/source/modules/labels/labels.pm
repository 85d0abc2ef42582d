package labels;

use strict;
use warnings;

sub handler {
    my ($input) = @_;
    return { ok => \1 };
}

1;
