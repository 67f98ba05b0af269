package io.tidewatch.diagnosis;

import java.util.BitSet;

/** A text in lower case, in which a thousand phrases are looked for. */
final class SearchText {
    private static final int BITS = 1 << 14;

    private final String text;

    /** The hashes of all runs of three characters. They rule out most phrases without a search. */
    private final BitSet runs = new BitSet(BITS);

    SearchText(String original) {
        text = lower(original);
        for (int i = 0; i + 3 <= text.length(); i++) {
            runs.set(hash(text, i));
        }
    }

    /** Keeps each character's position, which {@link String#toLowerCase} does not. */
    static String lower(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            characters[i] = Character.toLowerCase(characters[i]);
        }
        return new String(characters);
    }

    int indexOf(String lowerPart, int from) {
        for (int i = 0; i + 3 <= lowerPart.length(); i += 2) {
            if (!runs.get(hash(lowerPart, i))) {
                return -1;
            }
        }
        return text.indexOf(lowerPart, from);
    }

    private static int hash(String text, int at) {
        return (text.charAt(at) * 961 + text.charAt(at + 1) * 31 + text.charAt(at + 2)) & (BITS - 1);
    }
}
