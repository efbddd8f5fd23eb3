"""A small Trados package."""

import io
import zipfile

_SDLXLIFF = (
    '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">'
    '<file source-language="en-US" target-language="{lang}"><body><trans-unit id="u"><source>{text}</source>'
    '<seg-source><mrk mtype="seg" mid="1">{text}</mrk></seg-source><target><mrk mtype="seg" mid="1"/></target>'
    '<sdl:seg-defs><sdl:seg id="1"/></sdl:seg-defs></trans-unit></body></file></xliff>'
)
_ROLES = {"a.sdlxliff": "Translatable", "b.sdlxliff": "Translatable", "old.sdlxliff": "Reference"}


def trados_package(text, *targets):
    """Two files to translate and one for reference, each with `text` as its only segment."""
    languages = ("en-US", *targets)
    project = "".join(
        f'<LanguageDirection SourceLanguageCode="en-US" TargetLanguageCode="{lang}"/>' for lang in targets
    )
    for name, role in _ROLES.items():
        version = '<LanguageFile LanguageCode="{0}"><FileVersion PhysicalPath="{0}\\{1}"/></LanguageFile>'
        project += (
            f'<ProjectFile Role="{role}">{"".join(version.format(lang, name) for lang in languages)}</ProjectFile>'
        )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("p.sdlproj", f'<PackageProject PackageType="ProjectPackage">{project}</PackageProject>')
        for lang in languages:
            for name in _ROLES:
                archive.writestr(f"{lang}/{name}", _SDLXLIFF.format(lang=lang, text=text))
    return packed.getvalue()
