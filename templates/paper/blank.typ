// This page is added to the shorter sheets of a set, so that a copier can staple them all alike.
#import "parts.typ": data, paper, grey

#set document(date: none)
#set text(font: "Libertinus Serif", size: 11pt * data.zoom, fill: grey)
#set page(paper: paper, margin: 2.1cm)
#align(center)[This page has no questions.]
