<beans xmlns="https://jakarta.ee/xml/ns/jakartaee"/>
