/* Reading the declarations of PTX. Its instructions are skipped. */
#include "images.h"

#include <ctype.h>
#include <string.h>

/* No count in a declaration is larger, which keeps their products from running over. */
#define LARGEST_NUMBER ((size_t)1 << 31)

typedef struct Reader {
    FakeBytes rest;
    FakeBytes token; /* empty at the end */
    bool is_broken;
} Reader;

typedef struct Declaration {
    FakeBytes name;
    size_t size;
    size_t alignment;
    bool is_floating;
} Declaration;

static bool starts_with(FakeBytes bytes, const char *text)
{
    return bytes.size >= strlen(text) && memcmp(bytes.start, text, strlen(text)) == 0;
}

static FakeBytes take_bytes(Reader *reader, size_t count)
{
    FakeBytes taken = {reader->rest.start, count};
    reader->rest = (FakeBytes){reader->rest.start + count, reader->rest.size - count};
    return taken;
}

static void skip_through(Reader *reader, const char *end)
{
    do {
        take_bytes(reader, 1);
    } while (reader->rest.size > 0 && !starts_with(reader->rest, end));
    take_bytes(reader, reader->rest.size > 0 ? strlen(end) : 0);
}

static bool is_part_of_a_word(unsigned char byte)
{
    return isalnum(byte) || byte == '_' || byte == '$' || byte == '%';
}

static void next_token(Reader *reader)
{
    while (reader->rest.size > 0) {
        if (starts_with(reader->rest, "//") || starts_with(reader->rest, "#")) {
            skip_through(reader, "\n");
        } else if (starts_with(reader->rest, "/*")) {
            skip_through(reader, "*/");
        } else if (starts_with(reader->rest, "\"")) {
            skip_through(reader, "\"");
        } else if (isspace(*reader->rest.start)) {
            take_bytes(reader, 1);
        } else {
            break;
        }
    }
    size_t length = reader->rest.size > 0 && *reader->rest.start != 0;
    bool is_word =
        length > 0 && (*reader->rest.start == '.' || is_part_of_a_word(*reader->rest.start));
    while (is_word && length < reader->rest.size && is_part_of_a_word(reader->rest.start[length])) {
        length++;
    }
    reader->token = take_bytes(reader, length);
}

static bool is_at(const Reader *reader, const char *text)
{
    return reader->token.size == strlen(text) && starts_with(reader->token, text);
}

static bool take_token(Reader *reader, const char *text)
{
    bool is_there = is_at(reader, text);
    if (is_there) {
        next_token(reader);
    }
    return is_there;
}

/* The digits of a token, such as the 64 of ".u64". */
static size_t digits_of(FakeBytes token)
{
    size_t number = 0;
    for (size_t i = 0; i < token.size && number < LARGEST_NUMBER; i++) {
        number = isdigit(token.start[i]) ? number * 10 + (token.start[i] - '0') : number;
    }
    return number < LARGEST_NUMBER ? number : LARGEST_NUMBER;
}

static size_t take_number(Reader *reader)
{
    size_t number = digits_of(reader->token);
    next_token(reader);
    return number;
}

static void skip_brackets(Reader *reader, const char *opening, const char *closing)
{
    for (size_t depth = take_token(reader, opening); depth > 0; next_token(reader)) {
        reader->is_broken |= reader->token.size == 0;
        depth = reader->is_broken ? 0 : depth + is_at(reader, opening) - is_at(reader, closing);
    }
}

/* After ".ptr", an alignment is that of what the parameter points to. */
static Declaration read_declaration(Reader *reader)
{
    Declaration declared = {.size = 1};
    bool is_pointer = false;
    while (starts_with(reader->token, ".")) {
        FakeBytes word = reader->token;
        is_pointer |= is_at(reader, ".ptr");
        if (take_token(reader, ".align")) {
            size_t alignment = take_number(reader);
            declared.alignment = is_pointer ? declared.alignment : alignment;
            continue;
        }
        next_token(reader);
        skip_brackets(reader, "(", ")");
        if (word.size <= strlen(".b128") && digits_of(word) > 0) {
            declared.size *= word.start[1] == 'v' ? digits_of(word) : (digits_of(word) + 7) / 8;
            declared.is_floating = word.start[1] == 'f';
        }
        declared.size = declared.size < LARGEST_NUMBER ? declared.size : LARGEST_NUMBER;
    }
    declared.alignment = declared.alignment > 0 ? declared.alignment : declared.size;
    declared.name = reader->token;
    reader->is_broken |= declared.name.size == 0 || !is_part_of_a_word(*declared.name.start);
    for (next_token(reader); take_token(reader, "[");
         reader->is_broken |= !take_token(reader, "]")) {
        declared.size *= is_at(reader, "]") ? 0 : take_number(reader);
        declared.size = declared.size < LARGEST_NUMBER ? declared.size : LARGEST_NUMBER;
    }
    return declared;
}

static void read_parameter_list(Reader *reader, FakeKernel *kernel)
{
    size_t end = 0;
    while (!reader->is_broken && !take_token(reader, ")")) {
        reader->is_broken = !take_token(reader, ".param");
        Declaration declared = read_declaration(reader);
        FakeParameter parameter = {fake_round_up(end, declared.alignment), declared.size,
                                   declared.is_floating};
        end = parameter.offset + parameter.size;
        reader->is_broken |=
            end > FAKE_MOST_PARAMETER_BYTES || !(take_token(reader, ",") || is_at(reader, ")"));
        kernel->parameters =
            fake_with_room(kernel->parameters, kernel->parameter_count, sizeof parameter);
        kernel->parameters[kernel->parameter_count++] = parameter;
    }
}

/* A ".shared" that begins a statement declares a variable. Any other is part of an instruction. */
static void read_body(Reader *reader, FakeKernel *kernel)
{
    bool begins_statement = true;
    for (size_t depth = 1; depth > 0 && !reader->is_broken;) {
        if (begins_statement && take_token(reader, ".shared")) {
            kernel->shared_bytes += read_declaration(reader).size;
        }
        reader->is_broken |= reader->token.size == 0;
        depth = depth + is_at(reader, "{") - is_at(reader, "}");
        begins_statement = is_at(reader, ";") || is_at(reader, "{") || is_at(reader, "}");
        next_token(reader);
    }
}

static void read_entry(Reader *reader, FakeImage *image)
{
    reader->is_broken = reader->token.size == 0 || !is_part_of_a_word(*reader->token.start);
    FakeKernel *kernel = fake_add_kernel(image, reader->token);
    next_token(reader);
    if (take_token(reader, "(")) {
        read_parameter_list(reader, kernel);
    }
    while (reader->token.size > 0 && !is_at(reader, "{") && !is_at(reader, ";")) {
        next_token(reader);
    }
    if (take_token(reader, "{")) {
        read_body(reader, kernel);
    } else {
        reader->is_broken |= !is_at(reader, ";");
    }
}

CUresult fake_read_ptx(FakeImage *image, FakeBytes bytes)
{
    Reader reader = {.rest = bytes};
    next_token(&reader);
    reader.is_broken = !take_token(&reader, ".version");
    bool has_target = false;
    while (reader.token.size > 0 && !reader.is_broken) {
        if (take_token(&reader, ".target")) {
            image->architecture = (int)(take_number(&reader) % 1000);
            has_target = true;
        } else if (take_token(&reader, ".entry")) {
            read_entry(&reader, image);
        } else if (take_token(&reader, ".global") || take_token(&reader, ".const")) {
            Declaration declared = read_declaration(&reader);
            fake_add_variable(image, declared.name, declared.size);
        } else if (is_at(&reader, "{") || is_at(&reader, "(")) {
            skip_brackets(&reader, is_at(&reader, "{") ? "{" : "(",
                          is_at(&reader, "{") ? "}" : ")");
        } else {
            reader.is_broken = is_at(&reader, "}") || is_at(&reader, ")");
            next_token(&reader);
        }
    }
    return reader.is_broken || !has_target ? CUDA_ERROR_INVALID_PTX : CUDA_SUCCESS;
}
